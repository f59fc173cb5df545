// How a stencil distorts plane waves, and the weights that distort them least. Lengths are in units
// of the finest spacing.
#pragma once

#include <array>
#include <complex>
#include <vector>

#include <lytikos/sparse/medium.hpp>

namespace lytikos {

/// The spacing along each axis, or zero for the one that a 2D grid lacks.
using Steps = std::array<double, 3>;
/// Of the products of second differences that make up a Laplacian, as in WideLattice.
using StencilWeights = std::array<double, 8>;

constexpr StencilWeights seven_point_weights{0, 1, 1, 0, 1, 0, 0, 0};

/// A wavenumber, and the share of the model that has it.
struct Band {
  double k, share;
};

/// The weights whose error does not depend on the direction as k goes to zero.
StencilWeights isotropic_weights(const Steps& steps);
/// The weights that make waves of this wavenumber most nearly equally long in all directions.
StencilWeights fitted_weights(const Steps& steps, double wavenumber);
/// The one whose weights suit all these bands best.
double typical_wavenumber(const std::vector<Band>& bands);

/// What stands for k² on the diagonal, as a series in k².
class MassSeries {
 public:
  using Complex = std::complex<double>;

  /// k² itself.
  MassSeries() = default;
  /// The stencil's symbol, averaged over directions, so that waves are as long as they should be on
  /// average. It is exact to roundoff down to 2 points per wavelength.
  MassSeries(const Steps& steps, const StencilWeights& weights);

  Complex operator()(Complex square) const;
  /// By k².
  Complex slope(Complex square) const;
  Complex curvature(Complex square) const;

 private:
  std::vector<double> terms_{1};
};

/// By how much the wavenumber is off in the worst direction, on average over the bands.
double wavenumber_error(const Steps& steps, const StencilWeights& weights, const MassSeries& mass,
                        const std::vector<Band>& bands);

}  // namespace lytikos
