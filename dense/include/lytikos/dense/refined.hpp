// What LAPACK's expert drivers do: equilibrate, factor, refine, and bound the error.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <lytikos/dense/equilibration.hpp>
#include <lytikos/dense/factor.hpp>

namespace lytikos {

/// Says in a sentence why a solver has no answer. It is empty for Status::ok.
std::string describe(const Failure& failure);

/// Beyond the failures of a factorization, its status may be:
/// - `singular`, if x has grown until rounding in A x takes the place of solving for b. The column
///   is that of the smallest pivot.
/// - `inaccurate`, if refinement could not bring the residual down.
/// - `not_finite`, if b or x is not.
struct [[nodiscard]] RefinedReport {
  Failure failure;
  int refinements = 0;
  int gmres_steps = 0;
  /// Why the answer of a mixed solve came from a double-precision factor; empty if it did not.
  std::string fallback;
  /// For each column, the largest |b − A x|ᵢ / (|A| |x| + |b|)ᵢ: x solves a system whose entries
  /// are within that share of those of A and b. A row in which that denominator is mere rounding
  /// is measured against the largest unknown.
  std::vector<double> backward_errors;
  /// For each column, a bound on ‖x − A⁻¹ b‖∞ / ‖x‖∞. It rests on an estimate, as LAPACK's does.
  std::vector<double> forward_errors;
  Warnings warnings;

  explicit operator bool() const { return failure.status == Status::ok; }
};

struct RefinedOptions {
  FactorOptions factor = {};
  /// Factors in single precision, on the matrix units of a GPU, for a Scalar in double. Where
  /// refinement and GMRES both stall, it falls back on a double-precision factor.
  bool mixed = false;
  /// Without this, a solve that needs the larger factor throws OutOfMemory.
  bool may_fall_back = true;
  /// The forward errors take about six solves of one column. Without this they are left empty.
  bool bounds = true;
  /// Whether Cholesky reads the lower triangle alone. Otherwise it refuses a matrix whose upper
  /// triangle disagrees, as check_hermitian does.
  bool lower = false;
};

/// Asks a solver to put its factors in the place of the matrix.
struct InPlace {
  /// As in RefinedOptions.
  bool lower = false;
};

/// A factor of R A C, with all that a solver needs besides.
template <class Scalar, class Exec = DefaultExecution>
struct ScaledFactor {
  Factor<Scalar, Exec> factor;
  Equilibration scales;
  /// ‖A‖₁.
  double norm;
};

template <class Entries>
struct [[nodiscard]] InverseReport {
  /// That of a solve with the worst right-hand side. An inverse is not refined, so it is
  /// `inaccurate` too if the entries of U have grown too far, or if no digit of it is sure.
  Failure failure;
  /// None after a failure.
  std::optional<Entries> inverse;
  Warnings warnings = {};

  explicit operator bool() const { return inverse.has_value(); }
};

struct [[nodiscard]] DeterminantReport {
  Failure failure;
  /// log |det A|.
  double log_determinant;
  /// It warns where the matrix is so near to singular that the figure may be mere rounding.
  Warnings warnings;

  explicit operator bool() const { return failure.status == Status::ok; }
};

/// Solves A x = b to working precision, row by row, however A is scaled. All calls are collective,
/// and a solve like an earlier one allocates no view.
template <class Scalar, class Exec = DefaultExecution>
class RefinedSolver {
 public:
  using Matrix = MatrixOn<Scalar, Exec>;

  /// Borrows `a`, which must neither change nor move while the solver lives, and factors a copy.
  RefinedSolver(const Exec& exec, Factorization kind, const Matrix& a,
                const RefinedOptions& options = {});
  /// For a matrix that leaves no room for a copy. It borrows the storage of `a` for the factors. So
  /// it equilibrates and tells a singular system, but cannot refine, and reports no errors.
  RefinedSolver(const Exec& exec, Factorization kind, Matrix& a, InPlace,
                const FactorOptions& options = {});
  /// With a factor from earlier, as from a file. It borrows `a`, which is distributed as the factor
  /// is, and throws InvalidArgument if that is not the factor's matrix.
  RefinedSolver(const Exec& exec, ScaledFactor<Scalar, Exec>&& factor, const Matrix& a,
                const RefinedOptions& options = {});
  /// The same without the matrix. As one in place, it does not refine.
  RefinedSolver(const Exec& exec, ScaledFactor<Scalar, Exec>&& factor);
  RefinedSolver(RefinedSolver&&) noexcept;
  RefinedSolver& operator=(RefinedSolver&&) noexcept;
  ~RefinedSolver();

  explicit operator bool() const { return failure().status == Status::ok; }
  /// That of the factorization, and never one that single precision alone has.
  const Failure& failure() const;
  const Equilibration& equilibration() const;

  /// Overwrites `b` with A⁻¹ b, unless the factorization failed.
  RefinedReport solve(const Exec& exec, Matrix& b);
  /// The same with op(A). Only Op::plain is refined, and a mixed solver falls back for the others.
  RefinedReport solve(const Exec& exec, Matrix& b, Op op);

  /// The solver's own. A mixed solver falls back for this, and for the inverses.
  const ScaledFactor<Scalar, Exec>& factor(const Exec& exec);
  /// A⁻¹, in the storage of the factor. The solver is spent.
  InverseReport<Matrix> inverse(const Exec& exec) &&;
  /// The same in `storage`, which is distributed as A is. The solver stays as it is.
  InverseReport<Matrix> inverse(const Exec& exec, Matrix&& storage);
  /// The diagonal of A⁻¹ on every rank, from a copy of the factor.
  InverseReport<std::vector<Scalar>> inverse_diagonal(const Exec& exec);

  /// As Factor's, and as accurate as the factor in use.
  double log_determinant() const;
  /// The same in working precision, with its warnings. A mixed solver falls back for it.
  DeterminantReport determinant(const Exec& exec);
  /// As Factor's, for A itself. If a single-precision factor cannot resolve the figure, the solver
  /// falls back, or gives NaN if it may not.
  double reciprocal_condition(const Exec& exec);
  /// The same for the equilibrated matrix, which is what tells how near A is to singular.
  double scaled_reciprocal_condition(const Exec& exec);
  /// Whether rounding alone could make the matrix singular, so that an answer may have no right
  /// digit. To be quick, it takes a factor without a small pivot for sound.
  bool is_nearly_singular(const Exec& exec);

 private:
  class State;
  State& state() const;

  std::unique_ptr<State> state_;
};

}  // namespace lytikos
