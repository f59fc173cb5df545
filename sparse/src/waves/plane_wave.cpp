#include <algorithm>

#include <lytikos/sparse/wavefield.hpp>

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
  return amplitude * std::exp(std::complex(0.0, distance) * medium.angular(frequency) / background);
}

std::complex<double> PlaneWave::along(const Medium& medium, int axis, double coordinate,
                                      double frequency) const {
  Point point = reference_point(medium);
  if (medium.has_axis(axis)) point[axis] = coordinate;
  return PlaneWave{direction, background, axis == 0 ? amplitude : 1}.at(medium, point, frequency);
}

std::array<std::vector<std::complex<double>>, 3> PlaneWave::along_axes(const Medium& medium,
                                                                       double frequency) const {
  std::array<std::vector<std::complex<double>>, 3> factors;
  for (int axis = 0; axis < 3; ++axis) {
    factors[axis].resize(medium.nodes[axis]);
    for (Index n = 0; n < medium.nodes[axis]; ++n) {
      factors[axis][n] =
          along(medium, axis, medium.origin[axis] + n * medium.spacing[axis], frequency);
    }
  }
  return factors;
}

}  // namespace lytikos
