// LU and Cholesky for many small matrices of one order, on one rank. One thread takes each matrix.
#pragma once

#include <lytikos/dense/factor.hpp>

namespace lytikos {

/// What became of one matrix of a batch.
struct BatchOutcome {
  Failure failure;
  /// Whether Cholesky found an upper triangle that neither mirrors the lower one nor is zero.
  bool is_asymmetric;
  double log_determinant;
};

template <class Scalar, class Exec = DefaultExecution>
class FactorBatch {
 public:
  /// Factors the `count` matrices in `entries` in place. Each has `order`² entries, stored by rows.
  /// With `lower`, Cholesky ignores the upper triangles. A matrix is `singular` if a pivot is no
  /// more than the rounding in it.
  ///
  /// Throws `InvalidArgument` unless `kind` is LU or Cholesky, and `entries` has that length.
  FactorBatch(const Exec& exec, Factorization kind, Index order, Index count,
              Array<Scalar, Exec> entries, bool lower = false);

  const std::vector<BatchOutcome>& outcomes() const { return outcomes_; }

  /// Overwrites each matrix's right-hand sides with op(A)⁻¹ b, and waits. Each b has so many
  /// `columns`, and is stored by rows. Throws `InvalidArgument` if `b` has another length.
  void solve(const Exec& exec, const Array<Scalar, Exec>& b, Index columns,
             Op op = Op::plain) const;

 private:
  bool is_lu_;
  Index order_;
  Array<Scalar, Exec> entries_;
  Array<int, Exec> pivots_;
  std::vector<BatchOutcome> outcomes_;
};

}  // namespace lytikos
