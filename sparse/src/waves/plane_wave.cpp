#include "sparse/src/waves/plane_wave.hpp"

#include <algorithm>

#include <lytikos/core/compat/math.hpp>

namespace lytikos {
namespace {

Point reference_point(const Medium& medium) {
  Point point{};
  for (int axis = 0; axis < 3; ++axis) {
    if (medium.has_axis(axis))
      point[axis] =
          std::clamp(0.0, medium.origin[axis], medium.origin[axis] + medium.sides()[axis]);
  }
  return point;
}

/// The wave's factor for one axis. The amplitude goes with x.
HostComplex factor_along(PlaneWave wave, const Medium& medium, double frequency, int axis,
                         double coordinate) {
  Point point = reference_point(medium);
  if (medium.has_axis(axis)) point[axis] = coordinate;
  if (axis > 0) wave.amplitude = 1;
  return wave.at(medium, point, frequency);
}

}  // namespace

void PlaneWave::check(const Medium& medium) const {
  const double length = std::hypot(direction[0], direction[1], direction[2]);
  require(length > 0 && std::isfinite(length), "a plane wave needs a direction");
  require(!medium.planar || direction[1] == 0, "in 2D a plane wave cannot travel along y");
  require(background.real() > 0 && background.imag() <= 0 && std::isfinite(std::abs(background)),
          "the background must be positive and finite, and must not amplify waves");
  require(std::isfinite(std::abs(amplitude)), "a plane wave's amplitude must be finite");
  const FreeSurfaces none{};
  require(medium.free_surface == none,
          "a plane wave does not vanish on a free surface, so the two cannot be combined");
}

std::complex<double> PlaneWave::at(const Medium& medium, const Point& point,
                                   double frequency) const {
  double distance = 0;
  for (int axis = 0; axis < 3; ++axis)
    distance += direction[axis] * (point[axis] - reference_point(medium)[axis]);
  distance /= std::hypot(direction[0], direction[1], direction[2]);
  return amplitude *
         std::exp(std::complex<double>(0, 2 * math::pi * frequency * distance) / background);
}

std::array<std::vector<std::complex<double>>, 3> PlaneWave::along_axes(const Medium& medium,
                                                                       double frequency) const {
  std::array<std::vector<std::complex<double>>, 3> factors;
  for (int axis = 0; axis < 3; ++axis) {
    factors[axis].resize(medium.nodes[axis]);
    for (Index n = 0; n < medium.nodes[axis]; ++n) {
      factors[axis][n] = factor_along(*this, medium, frequency, axis,
                                      medium.origin[axis] + n * medium.spacing[axis]);
    }
  }
  return factors;
}

ProductOnGrid wave_on_unknowns(const PlaneWave& wave, const Discretization& scheme,
                               WaveExtent extent) {
  ProductOnGrid factors;
  for (int axis = 0; axis < 3; ++axis) {
    const AxisLayout& layout = scheme.layout(axis);
    const Index beyond = extent == WaveExtent::model ? 0 : most_taps;
    const Range model = layout.model(), lit{model.begin - beyond, model.end + beyond};
    for (Index n = 0; n < layout.unknowns(); ++n) {
      const double coordinate = layout.coordinate_of(std::clamp(n, lit.begin, lit.end));
      const bool is_dark = extent == WaveExtent::model && !lit.contains(n);
      factors[axis].emplace_back(
          is_dark ? 0 : factor_along(wave, scheme.shape(), scheme.frequency(), axis, coordinate));
    }
  }
  return factors;
}

}  // namespace lytikos
