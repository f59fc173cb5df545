// Several systems with one matrix, as one system whose vectors follow each other. A Krylov method
// on that is the "global" form of Jbilou, Messaoudi and Sadok: all share its coefficients and its
// sums.
#pragma once

#include <lytikos/dense/tile.hpp>
#include <lytikos/sparse/krylov.hpp>

namespace lytikos {

/// A column of a block of vectors.
template <class Exec, class Scalar>
Array<Scalar, Exec> column_of(const Tile<Scalar>& block, Index j) {
  return Array<Scalar, Exec>(block.data + j * block.stride, block.rows);
}

/// Applies a symmetric operator of a wave problem to so many `columns` at once.
template <class Scalar, class Exec>
class Stacked final : public DistributedOperator<Scalar, Exec> {
 public:
  Stacked(const Communicator& comm, const Operator<Scalar, Exec>& A, Index columns)
      : comm_(comm), A_(A), columns_(columns) {}

  const Communicator& comm() const override { return comm_; }
  Index local_size() const override { return columns_ * A_.local_size(); }
  bool is_symmetric() const override { return true; }
  bool is_judged_by_residual() const override { return true; }
  void apply(const Exec& exec, const Array<const Scalar, Exec>& x,
             const Array<Scalar, Exec>& y) const override {
    A_.apply_block(exec, x, y, columns_);
  }

 private:
  const Communicator& comm_;
  const Operator<Scalar, Exec>& A_;
  Index columns_;
};

}  // namespace lytikos
