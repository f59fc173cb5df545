#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>

#include <lytikos/core/compat/math.hpp>
#include <lytikos/core/scalar.hpp>
#include <lytikos/sparse/medium.hpp>

#include "sparse/src/waves/axis_layout.hpp"

namespace lytikos {
namespace {

template <class Triple>
std::string coordinates(const Medium& medium, const Triple& triple) {
  std::ostringstream text;
  text.precision(9);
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

double checked_density(const Medium& medium, const Extents& node) {
  const double density = std::apply(medium.density, node);
  if (density > 0 && density < infinity) return density;
  std::ostringstream text;
  text << "the density at [" << coordinates(medium, node) << "] is " << density
       << ", but must be positive and finite";
  throw InvalidArgument(text.str());
}

double size_of(std::complex<double> speed) {
  return speed.imag() == 0 ? speed.real() : std::abs(speed);
}

template <class Visit>
void for_each_speed(const Medium& medium, Range planes, const Visit& visit) {
  for (Index i = planes.begin; i < planes.end; ++i) {
    for (Index j = 0; j < medium.nodes[1]; ++j) {
      for (Index k = 0; k < medium.nodes[2]; ++k) visit(Extents{i, j, k}, medium.speed(i, j, k));
    }
  }
}

std::vector<double> slowness_shares(const Communicator& comm, const Medium& medium, Range planes,
                                    double slowest, double fastest) {
  if (!(slowest < fastest)) return {1};
  constexpr int intervals = 32;
  const double least = 1 / fastest, scale = intervals / (1 / slowest - least);
  if (!std::isfinite(scale)) return {1};
  std::vector<double> shares(intervals + 1);
  comm.collectively([&] {
    for_each_speed(medium, planes, [&](const Extents&, std::complex<double> speed) {
      ++shares.at(static_cast<int>((2 * (1 / size_of(speed) - least) * scale + 1) / 2));
    });
  });
  comm.sum(shares.data(), intervals + 1);
  const double count = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= count;
  return shares;
}

}  // namespace

std::complex<double> Medium::angular(double frequency) const {
  return {2 * math::pi * frequency, damping};
}

double Medium::modulus_of(double frequency) const {
  return std::hypot(frequency, damping / (2 * math::pi));
}

Index Medium::margin(int axis, int end) const {
  if (!has_axis(axis)) return 0;
  return free_surface[axis][end] ? -1 : layer[axis];
}

double Medium::finest_step() const { return std::min({step(0), step(planar ? 0 : 1), step(2)}); }

double Medium::coarsest_step() const { return std::max({step(0), step(1), step(2)}); }

Extents Medium::grid() const {
  return {AxisLayout(*this, 0).unknowns(), AxisLayout(*this, 1).unknowns(),
          AxisLayout(*this, 2).unknowns()};
}

Point Medium::sides() const {
  Point lengths{};
  for (int axis = 0; axis < 3; ++axis)
    lengths[axis] = has_axis(axis) ? (nodes[axis] - 1) * spacing[axis] : 0;
  return lengths;
}

Range Medium::planes_read(const Slabs& slabs) const {
  const Range own = slabs.planes();
  if (own.empty()) return {};
  const AxisLayout x(*this, 0);
  return {x.node_of(own.begin - reach_of_rank), x.node_of(own.end + reach_of_rank) + 1};
}

Range Medium::planes_owned(const Slabs& slabs) const {
  return AxisLayout(*this, 0).nodes_among(slabs.planes(), *this);
}

void Medium::check() const {
  require(stencil == 7 || stencil == 27, "the stencil has 7 or 27 points, also in 2D");
  require(subdivision == 1 || (subdivision > 1 && subdivision <= 1024 && has_cells()),
          "the subdivision must be from 1 to 1024, and 1 for the stencil of 7 points");
  require(damping >= 0 && std::isfinite(damping), "the damping must be finite, and zero or more");
  require(!planar || nodes[1] == 1, "a 2D model has one node along y");
  require(!planar || !(free_surface[1][0] || free_surface[1][1]), "a 2D model has no face in y");
  for (int axis = 0; axis < 3; ++axis) {
    if (!has_axis(axis)) continue;
    const std::string along = std::string(" along ") + "xyz"[axis];
    require(nodes[axis] > 0, "the model has no nodes" + along);
    require(spacing[axis] > 0 && std::isfinite(spacing[axis]),
            "the spacing" + along + " must be positive and finite");
    require(std::isfinite(origin[axis]), "the origin" + along + " must be finite");
    require(layer[axis] >= 0 && layer[axis] < Index{1} << 58,
            "the layer" + along + " cannot have " + std::to_string(layer[axis]) + " cells");
    require(nodes[axis] > free_surface[axis][0] + free_surface[axis][1],
            "the model has no nodes" + along + " but its free surface");
  }
}

bool Medium::contains(const Point& point) const {
  bool inside = true;
  for (int axis = 0; axis < 3; ++axis) {
    if (!has_axis(axis)) continue;
    // The point, and the spacing, may each have been rounded to single precision.
    const double slack = std::max(
        1e-6 * spacing[axis], 4 * unit_roundoff<float> * (std::abs(origin[axis]) + sides()[axis]));
    inside = inside && point[axis] >= origin[axis] - slack &&
             point[axis] <= origin[axis] + sides()[axis] + slack;
  }
  return inside;
}

void Medium::check_inside(const std::string& what, const Point& point) const {
  if (contains(point)) return;
  Point corner = origin;
  for (int axis = 0; axis < 3; ++axis) corner[axis] += sides()[axis];
  throw InvalidArgument(
      what + " at (" + coordinates(*this, point) + ") lies outside the model, which reaches from " +
      (origin == Point{} ? "the origin" : "(" + coordinates(*this, origin) + ")") + " to (" +
      coordinates(*this, corner) + ")");
}

double VelocityStatistics::points_per_wavelength(const Medium& medium, double frequency) const {
  return slowest / medium.modulus_of(frequency) / medium.coarsest_step();
}

void VelocityStatistics::check_resolution(const Medium& medium, double frequency) const {
  const double points = points_per_wavelength(medium, frequency);
  std::ostringstream complaint;
  complaint << "the grid has " << points << " points per wavelength at frequency " << frequency
            << (medium.damping > 0 ? " with its damping" : "")
            << ", and fewer than 2 cannot hold a wave";
  require(points > 2 - 1e-12, complaint.str());
}

VelocityStatistics velocity_statistics(const Communicator& comm, const Medium& medium,
                                       Range planes) {
  double largest[5] = {-infinity, 0, 0, -infinity, 0};  // of −|c|, |c|, the attenuation, −ρ and ρ
  comm.collectively([&] {
    require(static_cast<bool>(medium.speed), "the medium has no speeds");
    for_each_speed(medium, planes, [&](const Extents& node, std::complex<double> speed) {
      const double size = size_of(speed);
      if (!(speed.real() > 0 && speed.imag() <= 0 && size < infinity)) {
        refuse_speed(medium, node, speed);
      }
      const double density = medium.density ? checked_density(medium, node) : 1;
      largest[3] = std::max(largest[3], -density);
      largest[4] = std::max(largest[4], density);
      largest[0] = std::max(largest[0], -size);
      largest[1] = std::max(largest[1], size);
      largest[2] = std::max(largest[2], -speed.imag() / size);
    });
  });
  comm.max(largest, 5);
  return {-largest[0],
          largest[1],
          largest[2],
          slowness_shares(comm, medium, planes, -largest[0], largest[1]),
          largest[4] / -largest[3],
          std::sqrt(largest[4]) * std::sqrt(-largest[3])};
}

std::vector<double> densities_at(const Communicator& comm, const Medium& medium, Range planes,
                                 const std::vector<Point>& points) {
  std::vector<double> densities(points.size(), medium.density ? 0 : 1);
  if (!medium.density) return densities;
  comm.require_same("the number of points", points.size());
  comm.collectively([&] {
    for (std::size_t p = 0; p < points.size(); ++p) {
      medium.check_inside("the source", points[p]);
      Extents node{};
      for (int axis = 0; axis < 3; ++axis) {
        if (!medium.has_axis(axis)) continue;
        const auto skips = [&](int end) {
          return medium.free_surface[axis][end] && !medium.has_cells();
        };
        node[axis] = std::clamp<Index>(
            std::llround((points[p][axis] - medium.origin[axis]) / medium.spacing[axis]), skips(0),
            medium.nodes[axis] - 1 - skips(1));
      }
      if (planes.contains(node[0])) densities[p] = std::apply(medium.density, node);
    }
  });
  comm.max(densities.data(), densities.size());
  return densities;
}

}  // namespace lytikos
