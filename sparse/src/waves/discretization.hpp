#pragma once

#include "sparse/src/grid/axis.hpp"
#include "sparse/src/kernels/host_numbers.hpp"
#include "sparse/src/waves/dispersion.hpp"

namespace lytikos {

/// The numbers that turn −ρ ∇·(∇u / ρ) − k²u = f into Av = b, for one medium and frequency. Each
/// row is multiplied by h², where h is the finest spacing.
///
/// The unknown is v = u √(V / ρ) / g. V is the volume of the node's cell over that of a cell of the
/// model, and g is the gain. With b = g h² f √(V / ρ), the matrix is symmetric.
class Discretization {
 public:
  using Complex = std::complex<double>;

  Discretization(const Medium& medium, const VelocityStatistics& speeds, double frequency);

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
  Complex root_of_cell(Index i, Index j, Index k) const {
    return roots_[0][i] * roots_[1][j] * roots_[2][k];
  }
  /// One axis' term of s in mass · (1 + is).
  const std::vector<double>& sponge(int axis) const { return sponge_[axis]; }

 private:
  double h_;
  StencilWeights weights_;
  MassOfSpeed mass_{};
  std::array<Axis, 3> axes_;
  std::array<std::vector<Complex>, 3> roots_;
  std::array<std::vector<double>, 3> sponge_;
};

/// The model's planes that this rank adds to a sum over all of them, so that each counts once.
inline Range planes_counted(const Medium& medium, const Slabs& slabs) {
  const Range owned = medium.planes_owned(slabs), read = medium.planes_read(slabs);
  return {larger(owned.begin, read.begin), smaller(owned.end, read.end)};
}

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
