#include "sparse/src/waves/absorber.hpp"

#include <algorithm>
#include <cmath>

#include <lytikos/core/compat/math.hpp>

namespace lytikos {
namespace {

/// How far a node lies in the layer, as a signed share of the way to the wall.
double depth_in_layer(const Medium& medium, int axis, Index on_grid) {
  const Index cells = on_grid - medium.margin(axis, 0) - medium.nearest_node(axis, on_grid);
  return static_cast<double>(cells) / static_cast<double>(medium.layer[axis] + 1);
}

/// The length that a perfectly matched layer adds. A wave that grazes it for the model's longest
/// side X comes back from the wall weakened by about exp(−k D² / X), and a steep one by exp(−k D).
double added_length(const Medium& medium, const VelocityStatistics& speeds, double frequency) {
  const double k = 2 * math::pi * frequency / rounded_speed(speeds.fastest);
  const Point sides = medium.sides();
  // Between two free surfaces, a mode near its cutoff is far longer than any free wave.
  const auto& faces = medium.free_surface;
  const double steep = std::count(faces.begin(), faces.end(), std::array{true, true}) > 0 ? 35 : 7;
  return std::sqrt(steep * steep + 3 * k * *std::max_element(sides.begin(), sides.end())) / k;
}

/// The share of that length up to depth t. Its slope t² exp(rate t) starts gently enough for short
/// waves, and ends steeply enough for long ones.
double stretch_up_to(double t, double rate) {
  const auto integral = [&](double to) {
    const double x = rate * to;
    return std::exp(x) * (x * (x - 2) + 2) - 2;
  };
  return integral(t) / integral(1);
}

constexpr double usual_rate = 2;

/// By how many times the layer's first cell is stretched too much. Near a source the field changes
/// from cell to cell however long its waves are, so that cell may grow by only a tenth. `added` is
/// the added length in cells.
double excess_stretch(double added, Index cells, double rate) {
  return added * stretch_up_to(1.0 / (cells + 1), rate) / 0.1;
}

/// At low frequency the cells must grow by a steady factor, to reach from one cell to a wavelength.
double stretch_rate(double added, Index cells) {
  double rate = usual_rate;
  while (rate < smaller<Index>(cells, 100) && excess_stretch(added, cells, rate) > 1) rate += 0.25;
  return rate;
}

}  // namespace

double rounded_speed(double speed) {
  const double decade = std::pow(10, std::floor(std::log10(speed)));
  const double steps = speed / decade < 5 ? 100 : 20;
  // No round speed, such as 2075, lies on the edge of a step, where differences of data would jump.
  return std::floor(speed / decade * steps + 0.5617) * decade / steps;
}

Axis axis_of(const Medium& medium, int axis, double h, const VelocityStatistics& speeds,
             double frequency) {
  if (!medium.has_axis(axis)) return {};
  // The real part damps evanescent waves, and helps every iterative method.
  const Axis::Complex added = std::polar(added_length(medium, speeds, frequency) / h, 0.95);
  const bool matched = medium.absorber == Absorber::pml && medium.layer[axis] > 0;
  Axis result{{}, medium.spacing[axis] / h};
  const double rate = stretch_rate(std::abs(added) / result.step, medium.layer[axis]);
  for (Index i = -1; i <= medium.grid()[axis]; ++i) {
    const double depth = matched ? depth_in_layer(medium, axis, i) : 0;
    result.coordinates.push_back(
        i * result.step + added * std::copysign(stretch_up_to(std::abs(depth), rate), depth));
  }
  return result;
}

std::vector<double> sponge_along(const Medium& medium, int axis) {
  constexpr double at_wall = 1.25;
  std::vector<double> ramp(medium.grid()[axis]);
  for (Index i = 0; medium.absorber == Absorber::sponge && i < medium.grid()[axis]; ++i) {
    if (medium.has_axis(axis)) ramp[i] = at_wall * std::pow(depth_in_layer(medium, axis, i), 2);
  }
  return ramp;
}

Extents usual_layer(const Medium& medium, const VelocityStatistics& speeds, double frequency) {
  Extents layer{};
  if (medium.absorber == Absorber::sponge) {
    for (int axis = 0; axis < 3; ++axis) {
      layer[axis] =
          std::llround(std::min(1.5 * speeds.fastest / frequency / medium.spacing[axis], 1e15));
    }
    return layer;
  }
  // The shortest wave must not be turned by much within a cell. In 2D more cells cost little.
  const VelocityStatistics rounded{rounded_speed(speeds.slowest), speeds.fastest, 0};
  const double radians =
      added_length(medium, speeds, frequency) * 2 * math::pi * frequency / rounded.slowest;
  const double cells = std::clamp(8 + 3 * std::log2(radians / 20), 8.0, 16.0);
  const bool coarse = rounded.points_per_wavelength(medium, frequency) < 4.5;
  const Index for_waves = std::llround(cells) + (coarse ? 2 : 0) + (medium.planar ? 10 : 0);
  const double finest =
      std::min({medium.spacing[0], medium.spacing[medium.planar ? 0 : 1], medium.spacing[2]});
  const double excess =
      excess_stretch(added_length(medium, speeds, frequency) / finest, for_waves, usual_rate);
  layer.fill(for_waves + std::llround(std::clamp(2 * std::log(excess), 0.0, 60.0)));
  return layer;
}

}  // namespace lytikos
