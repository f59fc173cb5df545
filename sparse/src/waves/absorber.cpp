#include "sparse/src/waves/absorber.hpp"

#include <algorithm>
#include <cmath>

#include <lytikos/core/compat/math.hpp>
#include <lytikos/core/scalar.hpp>

#include "sparse/src/waves/axis_layout.hpp"

namespace lytikos {
namespace {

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

/// The real part of the added length damps evanescent waves, and helps every iterative method. A
/// layer that is far thicker than usual is made longer too, so that less comes back from the walls.
LayerProfile::LayerProfile(const Medium& medium, const VelocityStatistics& speeds, double frequency)
    : absorber_(medium.absorber),
      added_(std::polar(added_length(medium, speeds, frequency), 0.95)) {
  if (absorber_ == Absorber::pml) {
    const auto usual = static_cast<double>(usual_layer(medium, speeds, frequency)[0]);
    added_ *= std::max(1.0, std::min(medium.layer[0], medium.layer[2]) / usual - 0.5);
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (!medium.has_axis(axis) || medium.layer[axis] == 0) continue;
    const AxisLayout layout(medium, axis);
    faces_[axis] = {layout.face(0), layout.face(1)};
    thickness_[axis] = (medium.layer[axis] + 1) * medium.step(axis);
    rate_[axis] = stretch_rate(std::abs(added_) / medium.step(axis), medium.layer[axis]);
  }
}

double LayerProfile::depth(int axis, double coordinate) const {
  if (thickness_[axis] == 0) return 0;
  return (coordinate - std::clamp(coordinate, faces_[axis][0], faces_[axis][1])) / thickness_[axis];
}

std::complex<double> LayerProfile::stretch(int axis, double coordinate) const {
  const double t = depth(axis, coordinate);
  if (absorber_ != Absorber::pml || t == 0) return 0;
  return added_ * std::copysign(stretch_up_to(std::abs(t), rate_[axis]), t);
}

double LayerProfile::sponge(int axis, double coordinate) const {
  return absorber_ == Absorber::sponge ? damping * std::pow(depth(axis, coordinate), 2) : 0;
}

Extents usual_layer(const Medium& medium, const VelocityStatistics& speeds, double frequency) {
  Extents layer{};
  if (medium.absorber == Absorber::sponge) {
    for (int axis = 0; axis < 3; ++axis) {
      const double step = medium.spacing[axis] / medium.subdivision;
      layer[axis] = std::llround(std::min(1.5 * speeds.fastest / frequency / step, 1e15));
    }
    return layer;
  }
  // The shortest wave must not be turned by much within a cell. In 2D more cells cost little.
  const VelocityStatistics rounded{rounded_speed(speeds.slowest), speeds.fastest, 0};
  const double radians =
      added_length(medium, speeds, frequency) * 2 * math::pi * frequency / rounded.slowest;
  const double cells = std::clamp(8 + 3 * std::log2(radians / 20), 8.0, 16.0);
  // On a fine grid the layer would otherwise be the largest error by far.
  const double points = rounded.points_per_wavelength(medium, frequency);
  const double for_grid = points < 4.5    ? 2
                          : medium.planar ? 0
                                          : std::clamp(5 * std::log2(points / 8), 0.0, 4.0);
  const double for_plane = medium.planar ? std::min(10 + 2 * (std::round(cells) - 8), 14.0) : 0;
  const Index for_waves = std::llround(cells) + std::llround(for_grid + for_plane);
  const double excess = excess_stretch(
      added_length(medium, speeds, frequency) / medium.finest_step(), for_waves, usual_rate);
  layer.fill(for_waves + std::llround(std::clamp(2 * std::log(excess), 0.0, 60.0)));
  return layer;
}

}  // namespace lytikos
