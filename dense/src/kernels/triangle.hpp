#pragma once

#include <lytikos/dense/options.hpp>

namespace lytikos {

enum class Triangle { lower, unit_lower, upper };
enum class Side { left, right };

/// Whether op(T) is lower triangular, so that a solve from the left starts at the top.
inline bool acts_as_lower(Triangle triangle, Op op) {
  return (triangle != Triangle::upper) == (op == Op::plain);
}

/// Where to cut `size` in two, so that recursion ends in whole leaves.
inline Index half_in_leaves(Index size, Index leaf) { return divide_up(size, 2 * leaf) * leaf; }

}  // namespace lytikos
