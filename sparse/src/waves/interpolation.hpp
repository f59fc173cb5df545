// The field between the unknowns of one axis, by Everett's formula on eight of them:
//
//   u(ξ) = p(1 − ξ, Δ) u₀ + p(ξ, Δ) u₁,   Δ = −δ²
//
// A wave has Δ = 2 − 2 cos κ, and p is the cubic that fits sin κξ / sin κ for the waves that the
// grid holds. The field has a kink wherever the material jumps, so δ² cannot be a plain second
// difference. The cells' own equation gives it instead, as it would be in the point's cell.
#pragma once

#include "sparse/src/waves/cell_material.hpp"

namespace lytikos {

/// A point touches at most so many unknowns along an axis. They follow each other, and the point
/// lies in the cell between numbers 3 and 4 of them.
constexpr int most_taps = 8, own_cell = 3;

using TapWeights = std::array<FastComplex, most_taps>;
/// The cells between those unknowns. A common factor is of no consequence.
using LineOfCells = std::array<Cell, most_taps - 1>;

/// The unknowns and the cells around a point. Those beyond a wall are their mirror images.
struct Taps {
  Index unknowns[most_taps], cells[most_taps - 1];
  int signs[most_taps];
  /// Whether the point lies on unknown number `own_cell`, which is then the only one with a sign.
  bool is_on_unknown;
  /// The weights in a uniform medium, with the signs.
  double plain[most_taps];
  /// The coefficients of p, for the unknown before the point and for the one after it.
  double powers[2][4];
  /// The axis' step over the finest one, squared.
  double squared_step;

  /// The weights among these cells, with the signs.
  TapWeights weights_in(const LineOfCells& line) const;
  /// The unknowns that have a sign.
  Range touched() const;
};

class AxisInterpolation {
 public:
  AxisInterpolation(const Discretization& scheme, int axis);

  Taps at(double coordinate) const;

 private:
  const AxisLayout& layout_;
  const Axis& axis_;
  /// The Δ at which p is exact.
  std::array<double, 4> fitted_at_;
};

}  // namespace lytikos
