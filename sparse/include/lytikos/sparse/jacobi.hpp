#pragma once

#include <lytikos/sparse/matrix.hpp>

namespace lytikos {

/// A preconditioner that divides by the diagonal of a matrix, and by 1 where that is zero.
template <class Scalar, class Exec = DefaultExecution>
class Jacobi final : public Operator<Scalar, Exec> {
 public:
  using typename Operator<Scalar, Exec>::Vector;
  using typename Operator<Scalar, Exec>::ConstVector;

  /// Collective.
  Jacobi(const Exec& exec, const SparseMatrix<Scalar, Exec>& A);

  /// The rows, on all ranks, whose diagonal entry is zero or too small to divide by.
  Index unscaled_rows() const { return unscaled_rows_; }

  Index local_size() const override { return static_cast<Index>(factors_.size()); }
  bool is_symmetric() const override { return true; }
  void apply(const Exec& exec, const ConstVector& x, const Vector& y) const override;
  void apply_transpose(const Exec& exec, const ConstVector& x, const Vector& y) const override {
    apply(exec, x, y);
  }

 private:
  Vector factors_;
  Index unscaled_rows_;
};

}  // namespace lytikos
