#pragma once

#include "sparse/src/grid/axis.hpp"
#include "sparse/src/kernels/host_numbers.hpp"
#include "sparse/src/waves/absorber.hpp"
#include "sparse/src/waves/axis_layout.hpp"
#include "sparse/src/waves/dispersion.hpp"

namespace lytikos {

/// The numbers that turn −∇·(∇u / ρ) − k²u / ρ = f into Av = b, for one medium and frequency. Each
/// row is multiplied by h², where h is the finest step.
///
/// The unknown is v = u / φ, and b = φ h² f makes the matrix symmetric. V is the volume that
/// belongs to an unknown over that of a cell of the model, and g is the gain. With seven points, φ
/// = g √(ρ / V). With cells, φ = √(ρ₀ / V) for a typical density ρ₀, and each cell has the weight
/// ρ₀ / (ρ g²).
class Discretization {
 public:
  using Complex = std::complex<double>;

  /// The stencil and the layer are fitted to `speeds`. `density` is ρ₀.
  Discretization(const Medium& medium, const VelocityStatistics& speeds, double frequency,
                 double density);

  /// Returns the scheme of 27 points on cells of half the size, between the same walls.
  Discretization halved() const;

  /// The medium, without its speeds and densities.
  const Medium& shape() const { return shape_; }
  const AxisLayout& layout(int axis) const { return layouts_[axis]; }
  /// The unknowns as the nodes of a grid.
  Medium unknowns() const;
  /// The model's node whose material a site has.
  Extents node_of(Index i, Index j, Index k) const {
    return {nodes_[0][i], nodes_[1][j], nodes_[2][k]};
  }
  double frequency() const { return frequency_; }
  double density() const { return density_; }
  /// The largest wavenumber that the stencil is fitted to, times h.
  double largest_wavenumber() const { return mass_.omega_h / rounded_speed(speeds_.slowest); }
  /// Returns h² over the volume of a cell, which is the b / φ of a unit source on an unknown.
  double source_strength() const;

  double h() const { return h_; }
  const std::array<Axis, 3>& axes() const { return axes_; }
  const StencilWeights& weights() const { return weights_; }
  /// (h / spacing)² along each axis.
  std::array<double, 3> coupling() const;

  const MassOfSpeed& mass_of_speed() const { return mass_; }
  /// These three are MassOfSpeed's, in the host's numbers.
  Complex squared_wavenumber(Complex speed) const {
    return to_host(mass_.squared_wavenumber(speed));
  }
  Complex mass(Complex speed) const { return to_host(mass_.mass(speed)); }
  Complex gain(Complex speed) const { return std::sqrt(to_host(mass_.squared_gain(speed))); }

  /// √V.
  FastComplex root_of_cell(Index i, Index j, Index k) const {
    return roots_[0][i] * roots_[1][j] * roots_[2][k];
  }
  /// One axis' factor in that.
  const std::vector<FastComplex>& root_along(int axis) const { return roots_[axis]; }
  /// One axis' term of s in mass · (1 + is), at each site.
  const std::vector<double>& sponge(int axis) const { return sponge_[axis]; }

 private:
  Discretization(Medium shape, VelocityStatistics speeds, double frequency, double density,
                 const LayerProfile& layer);

  Medium shape_;
  VelocityStatistics speeds_;
  double frequency_, density_, h_;
  LayerProfile layer_;
  std::array<AxisLayout, 3> layouts_;
  std::array<std::vector<Index>, 3> nodes_;
  StencilWeights weights_;
  MassOfSpeed mass_{};
  std::array<Axis, 3> axes_;
  std::array<std::vector<FastComplex>, 3> roots_;
  std::array<std::vector<double>, 3> sponge_;
};

/// Spares a costly function of the speed where that does not change from node to node.
template <class Function>
auto remembering_last(Function function) {
  return [function, speed = std::complex<double>(),
          value = std::complex<double>()](std::complex<double> next) mutable {
    if (next != speed) value = function(speed = next);
    return value;
  };
}

}  // namespace lytikos
