#include <algorithm>
#include <cmath>
#include <sstream>

#include <lytikos/core/scalar.hpp>
#include <lytikos/sparse/medium.hpp>

namespace lytikos {
namespace {

template <class Triple>
std::string coordinates(const Medium& medium, const Triple& triple) {
  std::ostringstream text;
  text << triple[0] << ", ";
  if (!medium.planar) text << triple[1] << ", ";
  text << triple[2];
  return text.str();
}

[[noreturn]] void refuse_speed(const Medium& medium, const Extents& node,
                               std::complex<double> speed) {
  std::ostringstream text;
  text << "the speed at [" << coordinates(medium, node) << "] is " << speed.real();
  if (speed.imag() != 0) text << std::showpos << speed.imag() << 'i';
  const bool amplifies = speed.real() > 0 && std::isfinite(std::abs(speed)) && speed.imag() > 0;
  text << (amplifies ? ", which amplifies waves: with the time factor exp(-iwt), attenuation is a "
                       "negative imaginary part of the speed, and a positive one of the index"
                     : ", but must be positive and finite");
  throw InvalidArgument(text.str());
}

}  // namespace

Index Medium::margin(int axis, int end) const {
  if (!has_axis(axis)) return 0;
  return free_surface[axis][end] ? -1 : layer[axis];
}

Extents Medium::grid() const {
  Extents extents = nodes;
  for (int axis = 0; axis < 3; ++axis) extents[axis] += margin(axis, 0) + margin(axis, 1);
  return extents;
}

Index Medium::nearest_node(int axis, Index on_grid) const {
  return std::clamp<Index>(on_grid - margin(axis, 0), 0, nodes[axis] - 1);
}

Range Medium::planes_read(const Slabs& slabs) const {
  const Range own = slabs.planes();
  if (own.empty()) return {};
  return {nearest_node(0, own.begin), nearest_node(0, own.end - 1) + 1};
}

Range Medium::planes_owned(const Slabs& slabs) const {
  const auto cut = [&](Index i) {
    if (i == 0) return i;
    return i == slabs.grid()[0] ? nodes[0] : std::clamp<Index>(i - margin(0, 0), 0, nodes[0]);
  };
  return {cut(slabs.planes().begin), cut(slabs.planes().end)};
}

void Medium::check() const {
  require(!planar || nodes[1] == 1, "a 2D model has one node along y");
  require(!planar || !(free_surface[1][0] || free_surface[1][1]), "a 2D model has no face in y");
  for (int axis = 0; axis < 3; ++axis) {
    if (!has_axis(axis)) continue;
    const std::string along = std::string(" along ") + "xyz"[axis];
    require(nodes[axis] > 0, "the model has no nodes" + along);
    require(spacing[axis] > 0 && std::isfinite(spacing[axis]),
            "the spacing" + along + " must be positive and finite");
    require(layer[axis] >= 0 && layer[axis] < Index{1} << 60,
            "the layer" + along + " cannot have " + std::to_string(layer[axis]) + " cells");
    require(nodes[axis] > free_surface[axis][0] + free_surface[axis][1],
            "the model has no nodes" + along + " but its free surface");
  }
}

void Medium::check_inside(const std::string& what, const Point& point) const {
  Point corner{};
  bool inside = true;
  for (int axis = 0; axis < 3; ++axis) {
    if (!has_axis(axis)) continue;
    corner[axis] = (nodes[axis] - 1) * spacing[axis];
    // The point, and the spacing, may each have been rounded to single precision.
    const double slack = std::max(1e-6 * spacing[axis], 4 * unit_roundoff<float> * corner[axis]);
    inside = inside && point[axis] >= -slack && point[axis] <= corner[axis] + slack;
  }
  if (inside) return;
  throw InvalidArgument(what + " at (" + coordinates(*this, point) +
                        ") lies outside the model, which reaches from the origin to (" +
                        coordinates(*this, corner) + ")");
}

double SpeedSurvey::points_per_wavelength(const Medium& medium, double frequency) const {
  const Point& h = medium.spacing;
  return slowest / frequency / std::max({h[0], medium.planar ? 0 : h[1], h[2]});
}

void SpeedSurvey::check_resolution(const Medium& medium, double frequency) const {
  const double points = points_per_wavelength(medium, frequency);
  std::ostringstream complaint;
  complaint << "the grid has " << points << " points per wavelength at frequency " << frequency
            << ", and fewer than 2 cannot hold a wave";
  require(points > 2 - 1e-12, complaint.str());
}

SpeedSurvey survey_speeds(const Communicator& comm, const Medium& medium, Range planes) {
  double largest[3] = {-infinity, 0, 0};  // of −|c|, |c| and the attenuation
  comm.collectively([&] {
    require(static_cast<bool>(medium.speed), "the medium has no speeds");
    for (Index i = planes.begin; i < planes.end; ++i) {
      for (Index j = 0; j < medium.nodes[1]; ++j) {
        for (Index k = 0; k < medium.nodes[2]; ++k) {
          const std::complex<double> speed = medium.speed(i, j, k);
          const double size = speed.imag() == 0 ? speed.real() : std::abs(speed);
          if (!(speed.real() > 0 && speed.imag() <= 0 && size < infinity)) {
            refuse_speed(medium, {i, j, k}, speed);
          }
          largest[0] = std::max(largest[0], -size);
          largest[1] = std::max(largest[1], size);
          largest[2] = std::max(largest[2], -speed.imag() / size);
        }
      }
    }
  });
  comm.max(largest, 3);
  return {-largest[0], largest[1], largest[2]};
}

}  // namespace lytikos
