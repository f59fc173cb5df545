// Several systems with one matrix, as one system whose vectors follow each other. A Krylov method
// on that is the "global" form of Jbilou, Messaoudi and Sadok: all share its coefficients and its
// sums.
#pragma once

#include <lytikos/dense/tile.hpp>
#include <lytikos/sparse/krylov.hpp>

#include "sparse/src/krylov/recurrence.hpp"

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

/// Iterates on all columns as one system, from `x`, and returns a report whose time is that of one
/// column. Each column has norm 1 there, so that none hides behind another. `M` may be null.
template <class Scalar, class Exec>
KrylovReport solve_stacked(const Exec& exec, Method method,
                           const DistributedOperator<Scalar, Exec>& A,
                           const Operator<Scalar, Exec>* M, Tile<Scalar> b, Tile<Scalar> x,
                           KrylovOptions options) {
  using Local = Vectors<Scalar, Exec>;
  using Vector = Array<Scalar, Exec>;
  const Communicator& comm = A.comm();
  Vector units;
  comm.collectively([&] { units = allocate<Scalar, Exec>("lytikos::vector", b.size()); });
  Local::combine(exec, units, {{1.0, Vector(b.data, b.size())}});
  std::vector<double> norms(b.columns);
  for (Index j = 0; j < b.columns; ++j) {
    norms[j] = normalize(exec, comm, Vector(units.data() + j * b.rows, b.rows));
    Local::combine(exec, column_of<Exec>(x, j),
                   {{1 / larger(norms[j], smallest_normal<Scalar>), column_of<Exec>(x, j)}});
  }
  options.tolerance /= std::sqrt(b.columns);
  const auto stacked = [&](const Operator<Scalar, Exec>& one) {
    return Stacked<Scalar, Exec>(comm, one, b.columns);
  };
  const Vector all(x.data, x.size());
  KrylovReport report = M ? Krylov{method}(exec, stacked(A), stacked(*M), units, all, options)
                          : Krylov{method}(exec, stacked(A), units, all, options);
  for (Index j = 0; j < b.columns; ++j)
    Local::combine(exec, column_of<Exec>(x, j), {{norms[j], column_of<Exec>(x, j)}});
  exec.fence();
  report.seconds /= b.columns;
  return report;
}

}  // namespace lytikos
