// The level-3 routines of the PBLAS, and p?trtri. Their arguments are checked only to see whether
// Lytikos can serve them. ScaLAPACK gets any call with a fault, and reports that in its own way.
#pragma once

#include <lytikos/dense/triangle.hpp>

#include "dense/adapters/scalapack/call.hpp"

namespace lytikos::scalapack {

/// An operand of the PBLAS, whose descriptor may also have the long form.
class Submatrix {
 public:
  /// `rows` and `columns` are those of op(X).
  Submatrix(void* data, int rows, int columns, Op op, int top, int left, const int* descriptor);
  Submatrix(const Submatrix&) = delete;
  Submatrix& operator=(const Submatrix&) = delete;

  /// Whether it is sound and not empty, starts with a block, has square ones, and lies on the grid
  /// of `other`.
  bool suits(const Submatrix& other) const;

  Descriptor whole{};
  Operand operand;
};

/// The meanings of the letters. Each is empty for a wrong one.
std::optional<Op> op_named(char letter);
std::optional<Side> side_named(char letter);
std::optional<Triangle> triangle_named(char part, char diagonal = 'N');

/// All calls are collective.
template <class Scalar>
struct Level3 {
  static void gemm(Op op_a, Op op_b, Scalar alpha, const Operand& a, const Operand& b, Scalar beta,
                   const Operand& c);
  /// SYRK, or HERK if `mirror` is Op::adjoint.
  static void rank_update(Op mirror, Triangle triangle, Op op, Scalar alpha, const Operand& a,
                          Scalar beta, const Operand& c);
  static void trmm(Side side, Triangle triangle, Op op, Scalar alpha, const Operand& t,
                   const Operand& b);
  static void trsm(Side side, Triangle triangle, Op op, Scalar alpha, const Operand& t,
                   const Operand& b);
  /// Returns `info`.
  static int trtri(Triangle triangle, const Operand& t);
};

}  // namespace lytikos::scalapack
