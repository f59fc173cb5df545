// Solves with a SparseMatrix by the method that suits it:
//
//   lytikos::SparseSolver solver(exec, A);
//   auto report = solver.solve(exec, b, x);
#pragma once

#include <lytikos/core/message.hpp>
#include <lytikos/sparse/direct_solver.hpp>
#include <lytikos/sparse/jacobi.hpp>

namespace lytikos {

struct SparseOptions {
  /// By default the solver factors the matrix if that fits in memory, unless an iteration is
  /// predicted to be quicker. It then iterates by COCG if the matrix is symmetric, and else by
  /// BiCG. If that iteration stalls, it factors after all.
  std::optional<Method> method = {};
  /// Whether an iteration is preconditioned by the diagonal.
  bool jacobi = true;
  /// The direct method reads only `progress` and `estimates_error`.
  KrylovOptions krylov = {};
  /// See `DirectOptions`.
  Ordering ordering = Ordering::automatic;
  bool mixed = false;
  /// The number of solves to expect. The more there are, the sooner a factor pays.
  Index right_hand_sides = 1;
  /// See `DirectOptions`.
  double compression = 0;
};

/// Solves systems with a `SparseMatrix`, by a `DirectSolver` or by a Krylov method. All calls that
/// take an execution space are collective.
template <class Scalar, class Exec = DefaultExecution>
class SparseSolver {
 public:
  using Vector = Array<Scalar, Exec>;
  using ConstVector = Array<const Scalar, Exec>;

  /// Chooses the method, and factors if that is the direct one. With a `preconditioner`, which must
  /// outlive the solver, it iterates, by default with GMRES.
  ///
  /// Throws `InvalidArgument` for COCG with a nonsymmetric `A`. Throws `OutOfMemory` if
  /// `Method::direct` was asked for and does not fit.
  SparseSolver(const Exec& exec, const SparseMatrix<Scalar, Exec>& A,
               const SparseOptions& options = {},
               const Operator<Scalar, Exec>* preconditioner = nullptr);

  /// Returns the method that the next solve starts with.
  Method method() const;

  /// Solves Ax = b. An iteration starts from `x`, and after a failure leaves its last iterate
  /// there.
  KrylovReport solve(const Exec& exec, const ConstVector& b, const Vector& x) const;
  /// Solves op(A) X = B, where `b` and `x` each hold so many `columns`, one after another. For any
  /// `op` but `Op::plain` it calls `factor`.
  [[nodiscard]] std::vector<KrylovReport> solve_block(const Exec& exec, const ConstVector& b,
                                                      const Vector& x, Index columns,
                                                      Op op = Op::plain) const;

  /// Replaces the matrix. A direct solver keeps its analysis if the pattern is the same.
  void refactor(const Exec& exec, const SparseMatrix<Scalar, Exec>& A);

  /// Returns the direct solver, for the inertia, the determinant, or as a preconditioner. If the
  /// solver has iterated so far, it factors now. Throws `OutOfMemory` if that does not fit, and
  /// `InvalidArgument` if the options name an iterative method.
  const DirectSolver<Scalar, Exec>& factor(const Exec& exec) const;

 private:
  class State;
  std::shared_ptr<State> state_;
};

}  // namespace lytikos
