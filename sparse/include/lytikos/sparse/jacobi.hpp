#pragma once

#include <lytikos/sparse/matrix.hpp>

namespace lytikos {

/// Preconditions a matrix by dividing by its diagonal, or by 1 where the diagonal is zero.
template <class Scalar, class Exec = DefaultExecution>
class Jacobi final : public Operator<Scalar, Exec> {
 public:
  using typename Operator<Scalar, Exec>::Vector;
  using typename Operator<Scalar, Exec>::ConstVector;

  /// Inverts the diagonal of `A`. The call is collective.
  Jacobi(const Exec& exec, const SparseMatrix<Scalar, Exec>& A);

  /// Counts the rows, on all ranks, whose diagonal entry is zero or too small to divide by.
  Index unscaled_rows() const { return unscaled_rows_; }

  Index local_size() const override { return static_cast<Index>(factors_.size()); }
  bool is_symmetric() const override { return true; }
  void apply(const Exec& exec, const ConstVector& x, const Vector& y) const override;

 private:
  Vector factors_;
  Index unscaled_rows_;
};

}  // namespace lytikos
