#pragma once

#include <optional>
#include <string>

#include <lytikos/dense/refined.hpp>

namespace lytikos {

/// A RefinedSolver in mixed precision that spends no time on forward errors. Scalar is double or
/// Kokkos::complex<double>.
template <class Scalar, class Exec = DefaultExecution>
class MixedSolver {
 public:
  using Matrix = MatrixOn<Scalar, Exec>;

  MixedSolver(const Exec& exec, Factorization kind, const Matrix& a, FactorOptions options = {})
      : solver_(exec, kind, a,
                {std::move(options), /*mixed=*/true, /*may_fall_back=*/true, /*bounds=*/false}) {}

  explicit operator bool() const { return static_cast<bool>(solver_); }
  const Failure& failure() const { return solver_.failure(); }
  RefinedReport solve(const Exec& exec, Matrix& b) { return solver_.solve(exec, b); }
  double log_determinant() const { return solver_.log_determinant(); }
  double reciprocal_condition(const Exec& exec) { return solver_.reciprocal_condition(exec); }

 private:
  RefinedSolver<Scalar, Exec> solver_;
};

}  // namespace lytikos
