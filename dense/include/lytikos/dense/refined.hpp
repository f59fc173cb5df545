// A dense solver that equilibrates, factors, refines and bounds the error, as LAPACK's expert
// drivers do.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <lytikos/dense/equilibration.hpp>
#include <lytikos/dense/factor.hpp>

namespace lytikos {

/// Returns a sentence that says why a solver has no answer, or an empty string for `Status::ok`.
std::string describe(const Failure& failure);

/// The outcome of `RefinedSolver::solve`, equal on every rank.
struct [[nodiscard]] RefinedReport {
  /// The failure of the factorization, if it had one. Otherwise the status is `ok` or one of these:
  /// - `singular`: x grew so large that rounding in A x, and not the solve, accounts for b. The
  ///   column is that of the smallest pivot.
  /// - `inaccurate`: refinement could not make the residual small. In a solve without refinement,
  ///   the entries of U grew too large.
  /// - `not_finite`: b or x holds a NaN or an infinity.
  Failure failure;
  /// The number of steps of iterative refinement.
  int refinements = 0;
  /// The number of GMRES steps that the refinement took.
  int gmres_steps = 0;
  /// The reason why a mixed-precision solver used a double-precision factor. It is empty if the
  /// solver did not.
  std::string fallback;
  /// The componentwise backward error of each column: the largest |b − A x|ᵢ / (|A| |x| + |b|)ᵢ. So
  /// x solves a system whose entries differ from those of A and b by at most that fraction. A row
  /// whose denominator is only rounding error is measured against the largest unknown instead. The
  /// list is empty after a solve without refinement.
  std::vector<double> backward_errors;
  /// A bound on ‖x − A⁻¹ b‖∞ / ‖x‖∞ for each column. Like LAPACK's bound, it rests on an estimate.
  /// The list is empty without `RefinedOptions::bounds`, and after a solve without refinement.
  std::vector<double> forward_errors;
  /// Warnings about the matrix or the solution, such as that the matrix is nearly singular.
  Warnings warnings;

  /// Returns whether the solve succeeded.
  explicit operator bool() const { return failure.status == Status::ok; }
};

/// The options of a `RefinedSolver`. The four flags must be the same on every rank.
struct RefinedOptions {
  /// The options of the factorization.
  FactorOptions factor = {};
  /// Whether to factor in single precision, on a GPU's matrix units if it has any. `Scalar` must be
  /// in double precision. If refinement and GMRES both stall, the solver falls back on a
  /// double-precision factor.
  bool mixed = false;
  /// Whether a mixed-precision solver may fall back on a double-precision factor. If it may not, a
  /// solve, inverse or determinant that needs that factor throws `OutOfMemory`.
  bool may_fall_back = true;
  /// Whether to compute `RefinedReport::forward_errors`, which costs about six solves with one
  /// column.
  bool bounds = true;
  /// Whether Cholesky and L D Lᵀ ignore the upper triangle. If false, the solver refuses a matrix
  /// whose two triangles disagree, as `check_hermitian` does.
  bool lower = false;
};

/// A tag that asks a `RefinedSolver` to overwrite the matrix with its factors.
struct InPlace {
  /// Whether the upper triangle is ignored, as with `RefinedOptions::lower`.
  bool lower = false;
};

/// A factor of the equilibrated matrix R A C, with all else that a `RefinedSolver` needs of A.
template <class Scalar, class Exec = DefaultExecution>
struct ScaledFactor {
  /// The factorization of R A C.
  Factor<Scalar, Exec> factor;
  /// The scalings R and C. They are empty if A was not scaled.
  Equilibration scales;
  /// The 1-norm of the unscaled A.
  double norm;
};

/// The inverse of a matrix, or its diagonal, with the outcome of computing it.
template <class Entries>
struct [[nodiscard]] InverseReport {
  /// The outcome of a solve with the worst right-hand side. An inverse is not refined, so the
  /// status is also `inaccurate` if the entries of U grew too large or if no digit of the inverse
  /// is certain. It is `not_finite` if the inverse overflowed.
  Failure failure;
  /// The result, which is empty after a failure.
  std::optional<Entries> inverse;
  /// Warnings about the result, such as that it may have few correct digits.
  Warnings warnings = {};

  /// Returns whether there is a result.
  explicit operator bool() const { return inverse.has_value(); }
};

/// The outcome of `RefinedSolver::determinant`.
struct [[nodiscard]] DeterminantReport {
  /// The outcome of the factorization.
  Failure failure;
  /// The value of log |det A|.
  double log_determinant;
  /// Includes a warning if the matrix is so nearly singular that the value may be only rounding
  /// error.
  Warnings warnings;

  /// Returns whether the factorization succeeded.
  explicit operator bool() const { return failure.status == Status::ok; }
};

/// Solves A x = b so that every row holds to working precision, however A is scaled. The solver
/// equilibrates A, factors it, refines each solution and bounds its error.
///
/// Every call that takes an execution space is collective. A numerical failure is reported as a
/// status, not thrown. A solve of the same shape as an earlier one allocates no Kokkos view.
template <class Scalar, class Exec = DefaultExecution>
class RefinedSolver {
 public:
  using Matrix = MatrixOn<Scalar, Exec>;

  /// Equilibrates and factors a copy of `a`. The solver borrows `a`, which must neither change nor
  /// move while the solver lives. Check `failure()` for the outcome.
  ///
  /// Throws `InvalidArgument` if `a` is not square, if it lacks the symmetry that `kind` needs, or
  /// if `options.mixed` is set for a single-precision `Scalar`. Throws `OutOfMemory` if the copy
  /// does not fit.
  RefinedSolver(const Exec& exec, Factorization kind, const Matrix& a,
                const RefinedOptions& options = {});
  /// Equilibrates and factors `a` in its own storage, for a matrix that leaves no room for a copy.
  /// The solver borrows that storage. It still detects a singular system, but it cannot refine and
  /// reports no backward or forward errors.
  RefinedSolver(const Exec& exec, Factorization kind, Matrix& a, InPlace,
                const FactorOptions& options = {});
  /// Takes a factor that was computed earlier, such as one from a file, and borrows its matrix `a`
  /// for refinement. Throws `InvalidArgument` if `a` is not distributed as the factor is, or is not
  /// the matrix that was factored.
  RefinedSolver(const Exec& exec, ScaledFactor<Scalar, Exec>&& factor, const Matrix& a,
                const RefinedOptions& options = {});
  /// Takes a factor that was computed earlier, without its matrix. The solver cannot refine and
  /// reports no backward or forward errors.
  RefinedSolver(const Exec& exec, ScaledFactor<Scalar, Exec>&& factor);
  RefinedSolver(RefinedSolver&&) noexcept;
  RefinedSolver& operator=(RefinedSolver&&) noexcept;
  ~RefinedSolver();

  /// Returns whether the factorization succeeded.
  explicit operator bool() const { return failure().status == Status::ok; }
  /// Returns the outcome of the factorization. A failure that occurs only in single precision is
  /// not reported, because the solver then falls back on double precision.
  const Failure& failure() const;
  /// Returns the scalings R and C that the solver applied to A. They are empty if it applied none.
  const Equilibration& equilibration() const;

  /// Overwrites the right-hand sides `b` with A⁻¹ b, unless the factorization failed. Throws
  /// `InvalidArgument` unless the rows of `b` are distributed as those of A are.
  RefinedReport solve(const Exec& exec, Matrix& b);
  /// Overwrites `b` with op(A)⁻¹ b, unless the factorization failed. Only a solve in which op(A) =
  /// A is refined. For any other `op`, a mixed-precision solver falls back on a double-precision
  /// factor.
  RefinedReport solve(const Exec& exec, Matrix& b, Op op);

  /// Returns the solver's own factor and scalings, without copying the factor. A mixed-precision
  /// solver first falls back on a double-precision factor.
  const ScaledFactor<Scalar, Exec>& factor(const Exec& exec);
  /// Computes A⁻¹ in the storage of the factor. The call consumes the solver, so later calls throw
  /// `InvalidArgument`. A mixed-precision solver first falls back on a double-precision factor.
  InverseReport<Matrix> inverse(const Exec& exec) &&;
  /// Computes A⁻¹ in `storage`, which must be distributed as A is. The solver stays usable. A
  /// mixed-precision solver first falls back on a double-precision factor.
  InverseReport<Matrix> inverse(const Exec& exec, Matrix&& storage);
  /// Computes the diagonal of A⁻¹ on every rank, from a copy of the factor. A mixed-precision
  /// solver first falls back on a double-precision factor.
  InverseReport<std::vector<Scalar>> inverse_diagonal(const Exec& exec);

  /// Returns log |det A|, with the accuracy of the factor in use, which may be single precision.
  /// The value is minus infinity if A is singular, and NaN after any other failure of the factor.
  double log_determinant() const;
  /// Returns log |det A| in working precision, with warnings about its accuracy. A mixed-precision
  /// solver first falls back on a double-precision factor.
  DeterminantReport determinant(const Exec& exec);
  /// Estimates 1 / (‖A‖₁ ‖A⁻¹‖₁) for the unscaled A. If a single-precision factor cannot resolve
  /// the value, the solver falls back on double precision, or returns NaN if it may not. After a
  /// failed factorization the value is NaN for `Status::not_finite`, and zero otherwise.
  double reciprocal_condition(const Exec& exec);
  /// Estimates the reciprocal condition number of the equilibrated matrix R A C. This value, and
  /// not that of the unscaled A, tells how nearly singular A is. Failures and mixed precision are
  /// treated as in `reciprocal_condition`.
  double scaled_reciprocal_condition(const Exec& exec);
  /// Returns the inertia of A, as `Factor::inertia` does. If A is singular to working precision,
  /// the pivots that are only rounding error count as zero. If a single-precision factor cannot
  /// tell the inertia, the solver falls back on double precision, or returns nothing if it may not.
  std::optional<Inertia> inertia(const Exec& exec);
  /// Returns whether rounding alone could make the matrix singular, so that an answer may have no
  /// correct digit. To be quick, the call assumes that a factor without a small pivot is sound. It
  /// returns true after a failed factorization, and false while the factor of a mixed-precision
  /// solver is in single precision.
  bool is_nearly_singular(const Exec& exec);

 private:
  class State;
  State& state() const;

  std::unique_ptr<State> state_;
};

}  // namespace lytikos
