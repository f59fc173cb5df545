#pragma once

#include <lytikos/dense/algebra.hpp>
#include <lytikos/dense/cost.hpp>

namespace lytikos::scalapack {

/// The block size to work in: the program's, unless a larger one gains more time than two copies
/// take, and there is room for the copy. A matrix that `is_copied` anyway pays nothing. Collective.
Index working_block(const Distribution& layout, const DenseJob& job, bool is_copied);

/// op(A) in the blocks that suit the machine: A's own storage if that will do, or a copy.
template <class Scalar>
class Reblocked {
 public:
  using Matrix = DenseMatrix<Scalar>;

  /// Collective.
  Reblocked(Matrix& home, Factorization kind, Op op)
      : home_(home), op_(op), matrix_(arrange(kind)) {}

  Matrix view() const { return matrix_.view(); }

  /// Makes A hold the entries. Collective.
  void write_back() const {
    if (is_copy_) add(DefaultExecution(), op_, 1, matrix_, 0, home_);
  }

 private:
  Matrix arrange(Factorization kind) {
    const Distribution& given = home_.distribution();
    const DenseJob job{kind, smaller(home_.rows(), home_.columns()), is_complex<Scalar>,
                       is_single<Scalar>};
    const Index block = working_block(given, job, op_ != Op::plain);
    if (op_ == Op::plain && block == given.rows().block) return home_.view();
    const Distribution layout(given.grid(), home_.rows(), home_.columns(), {block});
    // On one rank every block size gives the same layout.
    is_copy_ = op_ != Op::plain || given.grid().all().size() > 1;
    if (!is_copy_) return Matrix(layout, home_.tile().data, home_.tile().stride);
    Matrix copy(layout, Uninitialized{});
    add(DefaultExecution(), op_, 1, home_, 0, copy);
    return copy;
  }

  Matrix& home_;
  Op op_;
  bool is_copy_ = false;
  Matrix matrix_;
};

}  // namespace lytikos::scalapack
