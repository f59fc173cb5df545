#include "sparse/src/waves/discretization.hpp"

#include <algorithm>

#include <lytikos/core/compat/math.hpp>

namespace lytikos {
namespace {

/// The stencil and its mass, for the speeds of a model.
struct Dispersion {
  Dispersion(const Medium& medium, const VelocityStatistics& speeds, double frequency) {
    const double h = medium.finest_step(), omega_h = 2 * math::pi * frequency * h;
    for (int axis = 0; axis < 3; ++axis) steps[axis] = medium.step(axis) / h;
    const std::vector<double> shares =
        speeds.shares.empty() ? std::vector{0.5, 0.5} : speeds.shares;
    for (std::size_t n = 0; n < shares.size(); ++n) {
      const double t = n / std::max(1.0, shares.size() - 1.0);
      if (shares[n] > 0)
        bands.push_back({omega_h * ((1 - t) / speeds.fastest + t / speeds.slowest), shares[n]});
    }
    if (medium.stencil == 27) {
      // With fewer points per wavelength than π, no weights are any good.
      const double k = std::min(omega_h / rounded_speed(omega_h / typical_wavenumber(bands)),
                                2 / *std::max_element(steps.begin(), steps.end()));
      weights = medium.dispersion_correction ? fitted_weights(steps, k) : isotropic_weights(steps);
    }
    if (medium.dispersion_correction) mass = averaged_symbol(steps, weights);
  }

  Steps steps{};
  std::vector<Band> bands;
  StencilWeights weights = seven_point_weights;
  MassSeries mass;
};

/// The unknowns and the walls in units of `h`.
Axis axis_of(const Medium& medium, int axis, double h, const LayerProfile& layer) {
  if (!medium.has_axis(axis)) return {};
  const AxisLayout layout(medium, axis);
  Axis result{{}, medium.step(axis) / h, {layout.halves_cell(0), layout.halves_cell(1)}};
  for (Index n = -1; n <= layout.unknowns(); ++n) {
    const double place = std::clamp<double>(n, layout.wall(0), layout.wall(1));
    result.coordinates.push_back(place * result.step +
                                 layer.stretch(axis, layout.coordinate_of(place)) / h);
  }
  Range& varying = result.varying = {0, layout.unknowns()};
  while (!varying.empty() && layout.part_of(varying.begin + 1) == 0) ++varying.begin;
  while (!varying.empty() && layout.part_of(varying.end - 1) == layout.parts() - 1) --varying.end;
  return result;
}

/// Far from zero, coordinates have too few digits for the depth in the layer.
Medium moved_to_zero(Medium medium) {
  medium.origin = {};
  return medium;
}

}  // namespace

Discretization::Discretization(const Medium& medium, const VelocityStatistics& speeds,
                               double frequency, double density)
    : Discretization(medium, speeds, frequency, density,
                     LayerProfile(moved_to_zero(medium), speeds, frequency)) {}

Discretization::Discretization(Medium shape, VelocityStatistics speeds, double frequency,
                               double density, const LayerProfile& layer)
    : shape_(std::move(shape)),
      speeds_(std::move(speeds)),
      frequency_(frequency),
      density_(density),
      h_(shape_.finest_step()),
      layer_(layer),
      layouts_{AxisLayout(shape_, 0), AxisLayout(shape_, 1), AxisLayout(shape_, 2)} {
  shape_.speed = nullptr;
  shape_.density = nullptr;
  const Dispersion dispersion(shape_, speeds_, frequency);
  weights_ = dispersion.weights;
  const std::complex<double> omega = shape_.angular(frequency);
  mass_ = {omega.real() * h_, dispersion.mass, omega.imag() / omega.real()};
  const Medium at_zero = moved_to_zero(shape_);
  for (int a = 0; a < 3; ++a) {
    const Axis& axis = axes_[a] = axis_of(at_zero, a, h_, layer);
    roots_[a].assign(axis.size(), 1);
    for (Index i = 0; shape_.absorber == Absorber::pml && i < axis.size(); ++i) {
      roots_[a][i] = std::sqrt(axis.cell(i) / axis.step);
    }
    const AxisLayout layout(at_zero, a);
    for (Index site = 0; site < layout.sites(); ++site) {
      nodes_[a].push_back(layout.node_of(site));
      sponge_[a].push_back(layer.sponge(a, layout.coordinate_of(layout.place_of_site(site))));
    }
  }
}

/// What a sponge reflects would be the same on any grid, so the halved one has another sponge.
Discretization Discretization::halved() const {
  Medium finer = shape_;
  finer.stencil = 27;
  finer.dispersion_correction = true;
  finer.subdivision *= 2;
  for (Index& cells : finer.layer) cells = cells == 0 ? 0 : 2 * cells + shape_.has_cells();
  LayerProfile layer = layer_;
  layer.damping *= 1.5;
  return {finer, speeds_, frequency_, density_, layer};
}

Medium Discretization::unknowns() const {
  Medium grid{shape_.grid()};
  for (int axis = 0; axis < 3; ++axis) {
    grid.spacing[axis] = shape_.step(axis);
    grid.origin[axis] = layouts_[axis].coordinate_of(0);
  }
  return grid;
}

double Discretization::source_strength() const {
  return h_ / shape_.step(0) * h_ / shape_.step(2) / (shape_.planar ? 1 : shape_.step(1));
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
         medium.finest_step();
}

}  // namespace lytikos
