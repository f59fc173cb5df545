#include "sparse/src/waves/discretization.hpp"

#include <algorithm>

#include <lytikos/core/compat/math.hpp>

#include "sparse/src/waves/absorber.hpp"

namespace lytikos {
namespace {

double finest_spacing(const Medium& medium) {
  return std::min({medium.spacing[0], medium.spacing[medium.planar ? 0 : 1], medium.spacing[2]});
}

/// The stencil and its mass, for the speeds of a model.
struct Dispersion {
  Dispersion(const Medium& medium, const VelocityStatistics& speeds, double frequency) {
    const double h = finest_spacing(medium), omega_h = 2 * math::pi * frequency * h;
    for (int axis = 0; axis < 3; ++axis)
      steps[axis] = medium.has_axis(axis) ? medium.spacing[axis] / h : 0;
    const std::vector<double> shares =
        speeds.shares.empty() ? std::vector{0.5, 0.5} : speeds.shares;
    for (std::size_t n = 0; n < shares.size(); ++n) {
      const double t = n / std::max(1.0, shares.size() - 1.0);
      if (shares[n] > 0)
        bands.push_back({omega_h * ((1 - t) / speeds.fastest + t / speeds.slowest), shares[n]});
    }
    if (medium.stencil == 27) {
      weights =
          medium.dispersion_correction
              ? fitted_weights(steps, omega_h / rounded_speed(omega_h / typical_wavenumber(bands)))
              : isotropic_weights(steps);
    }
    if (medium.dispersion_correction) mass = averaged_symbol(steps, weights);
  }

  Steps steps{};
  std::vector<Band> bands;
  StencilWeights weights = seven_point_weights;
  MassSeries mass;
};

}  // namespace

Discretization::Discretization(const Medium& medium, const VelocityStatistics& speeds,
                               double frequency)
    : h_(finest_spacing(medium)) {
  const Dispersion dispersion(medium, speeds, frequency);
  weights_ = dispersion.weights;
  mass_ = {2 * math::pi * frequency * h_, dispersion.mass};
  for (int a = 0; a < 3; ++a) {
    const Axis& axis = axes_[a] = axis_of(medium, a, h_, speeds, frequency);
    roots_[a].assign(axis.size(), 1);
    for (Index i = 0; medium.absorber == Absorber::pml && i < axis.size(); ++i) {
      roots_[a][i] = std::sqrt(axis.cell(i) / axis.step);
    }
    sponge_[a] = sponge_along(medium, a);
  }
}

std::array<double, 3> Discretization::coupling() const {
  std::array<double, 3> coupling{};
  for (int a = 0; a < 3; ++a) coupling[a] = axes_[a].exists() ? std::pow(axes_[a].step, -2) : 0;
  return coupling;
}

double phase_error(const Medium& medium, const VelocityStatistics& speeds, double frequency) {
  const auto [steps, bands, weights, mass] = Dispersion(medium, speeds, frequency);
  const Point sides = medium.sides();
  return wavenumber_error(steps, weights, mass, bands) * std::hypot(sides[0], sides[1], sides[2]) /
         finest_spacing(medium);
}

}  // namespace lytikos
