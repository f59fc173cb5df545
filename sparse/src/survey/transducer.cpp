// Rayleigh's integral gives each element dS of the surface the strength −2ik p dS. The sum over the
// surface takes Gauss' two-point rule along the meridian, and even steps round each ring.
#include <lytikos/core/compat/math.hpp>
#include <lytikos/sparse/doubts.hpp>
#include <lytikos/sparse/transducer.hpp>

namespace lytikos {
namespace {

/// The steps along the surface in one wavelength.
constexpr double steps_per_wavelength = 3;

double length_of(const Point& v) { return std::hypot(v[0], v[1], v[2]); }

Point unit(const Point& v) {
  return {v[0] / length_of(v), v[1] / length_of(v), v[2] / length_of(v)};
}

Point cross(const Point& u, const Point& v) {
  return {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
}

Extents node_nearest(const Medium& shape, const Point& point) {
  Extents node{};
  for (int a = 0; a < 3; ++a)
    node[a] = shape.has_axis(a) ? std::llround((point[a] - shape.origin[a]) / shape.spacing[a]) : 0;
  return node;
}

/// Returns the real part of the speed. Collective.
double speed_at(WaveModel& model, const Extents& node) {
  const Medium& shape = model.shape();
  const Range share = model.even_share();
  const Index place =
      ((node[0] - share.begin) * shape.nodes[1] + node[1]) * shape.nodes[2] + node[2];
  const std::vector<double> values = model.values();
  const double value = model.comm().sum(share.contains(node[0]) ? values[place] : 0);
  return model.holds_indices() ? 1 / value : value;
}

struct Ring {
  /// Its depth is measured from the apex, and its width along the surface.
  double radius, depth, width;
};

std::vector<Ring> rings_of(const Transducer& shape, double step) {
  const double R = length_of(shape.axis),
               meridian = shape.is_focused ? R * std::asin(smaller(1.0, shape.aperture / 2 / R))
                                           : shape.aperture / 2;
  const auto count = static_cast<Index>(larger(4.0, std::ceil(meridian / step)));
  const double width = meridian / static_cast<double>(count);
  std::vector<Ring> rings;
  for (Index n = 0; n < count; ++n) {
    for (const double side : {-1, 1}) {
      const double s = width * (static_cast<double>(n) + (1 + side / std::sqrt(3.0)) / 2);
      rings.push_back(shape.is_focused
                          ? Ring{R * std::sin(s / R), R * (1 - std::cos(s / R)), width / 2}
                          : Ring{s, 0, width / 2});
    }
  }
  return rings;
}

}  // namespace

Shot Transducer::shot(WaveModel& model, double frequency) const {
  const Medium& shape = model.shape();
  const std::string name = is_focused ? "the bowl" : "the disc";
  require(length_of(axis) > 0 && std::isfinite(length_of(axis)),
          is_focused ? "the bowl's focus must be finite, and apart from its apex"
                     : "the disc needs a direction");
  require(aperture > 0 && aperture <= length_of(shape.sides()),
          "the diameter of " + name + " must be positive, and fit into the model");
  require(!is_focused || aperture <= 2 * length_of(axis) * (1 + 1e-12),
          "the bowl's aperture can be at most twice the distance from its apex to its focus");
  require(std::isfinite(std::abs(pressure)), "the pressure of " + name + " must be finite");
  Shot shot{frequency};
  shot.calibrated_at = node_nearest(shape, placed_in(shape, "the middle of " + name, apex));
  const double speed = speed_at(model, *shot.calibrated_at), wavelength = speed / frequency;
  // Nodes near the surface must not see single points. Too short a wave is for the solver to
  // refuse.
  const double step = std::clamp(wavelength / steps_per_wavelength, shape.finest_step() / 6,
                                 2 * shape.coarsest_step());
  const std::complex<double> strength =
      std::complex(0.0, -2 / speed) * shape.angular(frequency) * pressure;

  const Point w = unit(axis),
              u = unit(cross(std::abs(w[1]) < 0.9 ? Point{0, 1, 0} : Point{1, 0, 0}, w)),
              v = cross(w, u);
  const std::string part = "a part of " + name;
  for (const Ring& ring : rings_of(*this, step)) {
    const double round = 2 * math::pi * ring.radius,
                 count = shape.planar ? 2 : 4 * std::ceil(round / step / 4 + 1),
                 area = ring.width * (shape.planar ? 1 : round / count);
    for (Index n = 0; n < static_cast<Index>(count); ++n) {
      const std::complex<double> at =
          std::polar(ring.radius, 2 * math::pi * static_cast<double>(n) / count);
      Point position = apex;
      for (int a = 0; a < 3; ++a) {
        if (shape.has_axis(a))
          position[a] += at.real() * u[a] + at.imag() * v[a] + ring.depth * w[a];
      }
      shot.sources.push_back({placed_in(shape, part, position), strength * area});
    }
  }
  return shot;
}

}  // namespace lytikos
