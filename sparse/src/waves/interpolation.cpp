#include "sparse/src/waves/interpolation.hpp"

#include <cmath>
#include <map>

#include <lytikos/core/compat/math.hpp>

#include "sparse/src/waves/discretization.hpp"

namespace lytikos {
namespace {

constexpr int sinc_radius = most_taps / 2;

/// The modified Bessel function I₀, for x up to 10.
double bessel_i0(double x) {
  double sum = 1;
  for (int n = 20; n > 0; --n) sum = 1 + sum * x * x / (4 * n * n);
  return sum;
}

/// With the Kaiser window of Hicks (Geophysics, 2002), it is right to 0.15% down to 4 points per
/// wavelength.
double sinc_weight(double distance) {
  constexpr double shape = 6.3;
  const double x = distance / sinc_radius;
  return sinc(distance) * bessel_i0(shape * std::sqrt(1 - x * x)) / bessel_i0(shape);
}

}  // namespace

double sinc(double x) { return x == 0 ? 1 : std::sin(math::pi * x) / (math::pi * x); }

std::vector<Tap> taps_at(const Medium& medium, int axis, double coordinate) {
  if (!medium.has_axis(axis)) return {{0, 1}};
  const Index count = medium.grid()[axis], period = 2 * (count + 1);
  const double at =
      (coordinate - medium.origin[axis]) / medium.spacing[axis] + medium.margin(axis, 0);
  std::map<Index, double> weights;
  const auto add = [&](Index node, double weight) {
    const Index folded = ((node + 1) % period + period) % period - 1;
    if (folded > count) weights[2 * count - folded] -= weight;
    else if (folded >= 0 && folded < count) weights[folded] += weight;
  };
  const Index before = std::llround(std::floor(at));
  if (std::abs(at - std::round(at)) < 1e-12 * std::max(1.0, at)) {
    add(std::llround(at), 1);
  } else {
    for (Index node = before + 1 - sinc_radius; node <= before + sinc_radius; ++node)
      add(node, sinc_weight(at - node));
  }
  std::vector<Tap> taps;
  taps.reserve(weights.size());
  for (const auto& [node, weight] : weights) taps.push_back({node, weight});
  return taps;
}

}  // namespace lytikos
