// A direct solver for any square sparse matrix, in three phases:
//
//   lytikos::DirectSolver solver(exec, A);            // analyse
//   lytikos::Status status = solver.factor(exec, A);  // factor, and again for new values
//   auto reports = solver.solve(exec, b, x);          // solve
#pragma once

#include <lytikos/dense/factor.hpp>
#include <lytikos/sparse/direct_options.hpp>
#include <lytikos/sparse/matrix.hpp>

namespace lytikos {

/// What the analysis predicts of the factorization.
struct DirectForecast {
  /// The ordering that was taken.
  Ordering ordering = Ordering::automatic;
  /// The entries of the factor on all ranks, and the floating-point operations that make it. The
  /// entries of a compressed factor are a guess until it has been made.
  double factor_entries = 0, flops = 0;
  /// The times of a factorization and of a solve on the busiest rank, by the cost model.
  double factor_seconds = 0, solve_seconds = 0;
  /// What this rank allocates at most.
  MemoryNeed memory = {};
};

/// Factors a sparse matrix by the multifrontal method. It takes L D Lᵀ for a symmetric matrix, L D
/// Lᴴ for a Hermitian one, and LU for any other. As an `Operator` it is the inverse without
/// refinement, which preconditions a nearby matrix. All calls that take an execution space are
/// collective.
template <class Scalar, class Exec = DefaultExecution>
class DirectSolver final : public Operator<Scalar, Exec> {
 public:
  using typename Operator<Scalar, Exec>::Vector;
  using typename Operator<Scalar, Exec>::ConstVector;

  /// Analyses `A`: it scales and orders the matrix, and finds the structure of the factor. Rank 0
  /// holds the whole pattern meanwhile. Throws `OutOfMemory` if that does not fit.
  DirectSolver(const Exec& exec, const SparseMatrix<Scalar, Exec>& A,
               const DirectOptions& options = {});
  DirectSolver(DirectSolver&&) noexcept;
  DirectSolver& operator=(DirectSolver&&) noexcept;
  ~DirectSolver() override;

  const DirectForecast& forecast() const;

  /// Factors `A`, whose storage the solver shares for its solves. `A` may have other values than
  /// the matrix that was analysed. The call analyses again only if the pattern or the symmetry has
  /// changed, or if the old pivots no longer serve.
  ///
  /// Returns `ok`, `singular` or `not_finite`. A matrix that is singular only to rounding may pass
  /// here, and its solves then report it. Throws `OutOfMemory` before it allocates a factor that
  /// does not fit, and `InvalidArgument` if the ranks or their rows differ from those of the
  /// analysis.
  [[nodiscard]] Status factor(const Exec& exec, const SparseMatrix<Scalar, Exec>& A);

  /// Solves op(A) X = B, and refines X until each row holds to working precision. `b` and `x` each
  /// hold so many `columns`, one after another. Returns a report for each, whose `iterations` count
  /// the passes through the factor.
  ///
  /// Throws `InvalidArgument` before `factor`, and for vectors that overlap or have the wrong
  /// length.
  [[nodiscard]] std::vector<KrylovReport> solve(const Exec& exec, const ConstVector& b,
                                                const Vector& x, Index columns = 1,
                                                Op op = Op::plain);

  /// Returns the kind of the last factorization. It is `cholesky` if all pivots of L D Lᴴ were
  /// positive.
  Factorization factorization() const;
  /// Returns the inertia of a real symmetric or Hermitian matrix. It returns nothing for any other,
  /// and if pivots had to be raised, which leaves the inertia unsure.
  std::optional<Inertia> inertia() const;
  /// Returns log |det A|, with the accuracy of the factor in use. The value is minus infinity if A
  /// is singular, and NaN if it is unsure.
  double log_determinant() const;
  /// Returns whether rounding alone could make the matrix singular, or the factorization failed.
  bool is_nearly_singular() const;
  /// Returns whether the factor in use is in single precision.
  bool is_mixed() const;
  /// Returns the tolerance to which the factor is compressed, or zero.
  double compression() const;
  /// Returns the number of unknowns that were put off to the last front, for want of a sound pivot.
  Index delayed_pivots() const;
  /// Returns how often the matrix has been ordered.
  Index analyses() const;

  Index local_size() const override;
  bool is_symmetric() const override;
  /// Throws `InvalidArgument` unless `factor` has succeeded.
  void apply(const Exec& exec, const ConstVector& x, const Vector& y) const override;
  void apply_transpose(const Exec& exec, const ConstVector& x, const Vector& y) const override;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace lytikos
