#pragma once

#include <lytikos/dense/options.hpp>

namespace lytikos {

/// Selects the triangle of a square matrix that is read. A unit triangle has ones on its diagonal,
/// whatever is stored there.
enum class Triangle { lower, unit_lower, upper, unit_upper };

/// The side from which a triangular matrix multiplies another matrix.
enum class Side { left, right };

KOKKOS_INLINE_FUNCTION bool is_lower(Triangle triangle) {
  return triangle == Triangle::lower || triangle == Triangle::unit_lower;
}
KOKKOS_INLINE_FUNCTION bool has_unit_diagonal(Triangle triangle) {
  return triangle == Triangle::unit_lower || triangle == Triangle::unit_upper;
}

/// Describes op(T), where T is a triangle of a stored matrix.
struct TriangularFactor {
  Triangle triangle;
  Op op;
};

/// Returns whether op(T) is lower triangular, where T is the part that `triangle` selects.
inline bool acts_as_lower(Triangle triangle, Op op) {
  return is_lower(triangle) == (op == Op::plain);
}

}  // namespace lytikos
