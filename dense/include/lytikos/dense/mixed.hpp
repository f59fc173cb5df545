#pragma once

#include <optional>
#include <string>

#include <lytikos/dense/refined.hpp>

namespace lytikos {

/// Solves A x = b by factoring in single precision and refining to double precision. It is a
/// `RefinedSolver` with `RefinedOptions::mixed` on and `RefinedOptions::bounds` off, so it spends
/// no time on forward errors. `Scalar` is `double` or `Kokkos::complex<double>`. Every call that
/// takes an execution space is collective.
template <class Scalar, class Exec = DefaultExecution>
class MixedSolver {
 public:
  using Matrix = MatrixOn<Scalar, Exec>;

  /// Factors a single-precision copy of `a`. The solver borrows `a`, which must neither change nor
  /// move while the solver lives.
  MixedSolver(const Exec& exec, Factorization kind, const Matrix& a, FactorOptions options = {})
      : solver_(exec, kind, a,
                {std::move(options), /*mixed=*/true, /*may_fall_back=*/true, /*bounds=*/false}) {}

  /// Returns whether the factorization succeeded.
  explicit operator bool() const { return static_cast<bool>(solver_); }
  /// Returns the outcome of the factorization. A failure that occurs only in single precision is
  /// not reported, because the solver then factors in double precision.
  const Failure& failure() const { return solver_.failure(); }
  /// Overwrites `b` with A⁻¹ b, unless the factorization failed. The report has no forward errors.
  RefinedReport solve(const Exec& exec, Matrix& b) { return solver_.solve(exec, b); }
  /// Returns log |det A|, with the accuracy of the factor in use, which may be single precision.
  double log_determinant() const { return solver_.log_determinant(); }
  /// Estimates 1 / (‖A‖₁ ‖A⁻¹‖₁). The solver factors in double precision if single precision cannot
  /// resolve the value.
  double reciprocal_condition(const Exec& exec) { return solver_.reciprocal_condition(exec); }

 private:
  RefinedSolver<Scalar, Exec> solver_;
};

}  // namespace lytikos
