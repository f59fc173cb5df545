#include "sparse/src/waves/interpolation.hpp"

#include <cmath>

namespace lytikos {
namespace {

/// Returns the coefficients of the cubic that equals sin κξ / sin κ at four values of 2 − 2 cos κ.
std::array<double, 4> everett_cubic(double xi, const std::array<double, 4>& at) {
  std::array<double, 4> p{};
  for (int n = 0; n < 4; ++n) {
    const double kappa = std::acos(1 - at[n] / 2);
    p[n] = kappa == 0 ? xi : std::sin(kappa * xi) / std::sin(kappa);
  }
  for (int order = 1; order < 4; ++order) {
    for (int n = 3; n >= order; --n) p[n] = (p[n] - p[n - 1]) / (at[n] - at[n - order]);
  }
  for (int order = 2; order >= 0; --order) {
    for (int n = order; n < 3; ++n) p[n] -= at[order] * p[n + 1];
  }
  return p;
}

}  // namespace

/// By Horner's rule, on the weights. Row n of Δ is (−2a, 2 − excess, −2(1 − a)). There a is the
/// share of the cell before, and `excess` is the unknown's mass beyond that of the point's own
/// cell.
TapWeights Taps::weights_in(const LineOfCells& line) const {
  const FastComplex own_mass = line[own_cell].mass * reciprocal(line[own_cell].weight);
  FastComplex before[most_taps], centre[most_taps];
  for (int n = 1; n + 1 < most_taps; ++n) {
    const FastComplex inverse = reciprocal(line[n - 1].weight + line[n].weight);
    before[n] = 2.0 * line[n - 1].weight * inverse;
    centre[n] = 2.0 - squared_step * ((line[n - 1].mass + line[n].mass) * inverse - own_mass);
  }
  TapWeights weights{};
  for (int power = 3; power >= 0; --power) {
    TapWeights next{};
    for (int n = power + 1; n < most_taps - 1 - power; ++n) {
      const FastComplex lower = before[n] * weights[n];
      next[n - 1] -= lower;
      next[n] += centre[n] * weights[n];
      next[n + 1] += lower - 2.0 * weights[n];
    }
    for (int side = 0; side < 2; ++side) next[own_cell + side] += powers[side][power];
    weights = next;
  }
  for (int n = 0; n < most_taps; ++n) weights[n] *= static_cast<double>(signs[n]);
  return weights;
}

Range Taps::touched() const {
  Range range{INT64_MAX, 0};
  for (int n = 0; n < most_taps; ++n) {
    if (signs[n] != 0)
      range = {smaller(range.begin, unknowns[n]), larger(range.end, unknowns[n] + 1)};
  }
  return range.empty() ? Range{} : range;
}

/// A band of less than 1 would gain nothing for waves, and lose near a source.
AxisInterpolation::AxisInterpolation(const Discretization& scheme, int axis)
    : layout_(scheme.layout(axis)), axis_(scheme.axes()[axis]) {
  const double band = std::clamp(scheme.largest_wavenumber() * axis_.step, 1.0, 2.4),
               largest = 2 - 2 * std::cos(band);
  fitted_at_ = {0, 0.28 * largest, 0.68 * largest, 0.97 * largest};
}

Taps AxisInterpolation::at(double coordinate) const {
  const double exact = axis_.exists() ? layout_.place_of(coordinate) : 0,
               nearest = std::round(2 * exact) / 2;
  const double place = std::abs(exact - nearest) < 1e-12 * std::max(1.0, exact) ? nearest : exact;
  const Index first = std::llround(std::floor(place)) - own_cell;
  const double xi = place - std::floor(place);
  const bool is_on_wall = place == layout_.wall(0) || place == layout_.wall(1);
  Taps taps{};
  taps.is_on_unknown = xi == 0;
  taps.squared_step = axis_.step * axis_.step;
  for (int n = 0; n < most_taps; ++n) {
    const auto [unknown, sign] = layout_.image_of_unknown(first + n);
    taps.unknowns[n] = unknown;
    taps.signs[n] = is_on_wall || (taps.is_on_unknown && n != own_cell) ? 0 : sign;
    if (n > 0 && layout_.has_cells()) taps.cells[n - 1] = layout_.image_of_cell(first + n);
  }
  for (int side = 0; side < 2; ++side) {
    const std::array<double, 4> cubic = everett_cubic(side == 0 ? 1 - xi : xi, fitted_at_);
    std::copy(cubic.begin(), cubic.end(), taps.powers[side]);
  }
  LineOfCells uniform;
  uniform.fill({1, 0});
  const TapWeights plain = taps.weights_in(uniform);
  for (int n = 0; n < most_taps; ++n) taps.plain[n] = plain[n].real();
  return taps;
}

}  // namespace lytikos
