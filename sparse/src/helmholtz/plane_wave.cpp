#include <lytikos/core/compat/math.hpp>
#include <lytikos/sparse/wavefield.hpp>

namespace lytikos {

void PlaneWave::check(const Medium& medium) const {
  const double length = std::hypot(direction[0], direction[1], direction[2]);
  require(length > 0 && std::isfinite(length), "a plane wave needs a direction");
  require(!medium.planar || direction[1] == 0, "in 2D a plane wave cannot travel along y");
  require(background.real() > 0 && background.imag() <= 0 && std::isfinite(std::abs(background)),
          "the background must be positive and finite, and must not amplify waves");
  const FreeSurfaces none{};
  require(medium.free_surface == none,
          "a plane wave does not vanish on a free surface, so the two cannot be combined");
}

std::complex<double> PlaneWave::at(const Point& point, double frequency) const {
  const Point& d = direction;
  const double distance =
      (d[0] * point[0] + d[1] * point[1] + d[2] * point[2]) / std::hypot(d[0], d[1], d[2]);
  return std::exp(std::complex<double>(0, 2 * math::pi * frequency * distance) / background);
}

std::array<std::vector<std::complex<double>>, 3> PlaneWave::along_axes(const Medium& medium,
                                                                       double frequency) const {
  std::array<std::vector<std::complex<double>>, 3> factors;
  for (int axis = 0; axis < 3; ++axis) {
    factors[axis].resize(medium.nodes[axis]);
    for (Index n = 0; n < medium.nodes[axis]; ++n) {
      Point point{};
      if (medium.has_axis(axis)) point[axis] = medium.origin[axis] + n * medium.spacing[axis];
      factors[axis][n] = at(point, frequency);
    }
  }
  return factors;
}

}  // namespace lytikos
