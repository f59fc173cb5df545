// How a stencil distorts plane waves, and the weights that distort them least. Lengths are in units
// of the finest spacing.
#pragma once

#include <array>
#include <complex>
#include <vector>

#include <lytikos/sparse/medium.hpp>

#include "sparse/src/waves/mass.hpp"

namespace lytikos {

/// The spacing along each axis, or zero for the one that a 2D grid lacks.
using Steps = std::array<double, 3>;
/// Of the products of second differences that make up a Laplacian, as in CompactLattice.
using StencilWeights = std::array<double, 8>;

constexpr StencilWeights seven_point_weights{0, 1, 1, 0, 1, 0, 0, 0};

/// A wavenumber, and the share of the model that has it.
struct Band {
  double k, share;
};

/// The weights whose error does not depend on the direction as k goes to zero.
StencilWeights isotropic_weights(const Steps& steps);
/// The weights that make waves of the wavenumber k most nearly equally long in all directions.
StencilWeights fitted_weights(const Steps& steps, double k);
/// The one whose weights suit all these bands best.
double typical_wavenumber(const std::vector<Band>& bands);

/// The stencil's symbol, averaged over directions, so that waves are as long as they should be on
/// average. It is exact to roundoff down to 2 points per wavelength.
MassSeries averaged_symbol(const Steps& steps, const StencilWeights& weights);

/// By how much the wavenumber is off in the worst direction, on average over the bands.
double wavenumber_error(const Steps& steps, const StencilWeights& weights, const MassSeries& mass,
                        const std::vector<Band>& bands);

}  // namespace lytikos
