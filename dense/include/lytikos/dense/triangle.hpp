#pragma once

#include <lytikos/dense/options.hpp>

namespace lytikos {

/// The part of a square matrix that is read. A unit one has ones in the place of its diagonal.
enum class Triangle { lower, unit_lower, upper, unit_upper };
enum class Side { left, right };

KOKKOS_INLINE_FUNCTION bool is_lower(Triangle triangle) {
  return triangle == Triangle::lower || triangle == Triangle::unit_lower;
}
KOKKOS_INLINE_FUNCTION bool has_unit_diagonal(Triangle triangle) {
  return triangle == Triangle::unit_lower || triangle == Triangle::unit_upper;
}

/// op(T), for a triangle T of some matrix.
struct TriangularFactor {
  Triangle triangle;
  Op op;
};

/// Whether op(T) is lower triangular.
inline bool acts_as_lower(Triangle triangle, Op op) {
  return is_lower(triangle) == (op == Op::plain);
}

}  // namespace lytikos
