#pragma once

#include <optional>
#include <string>

#include <lytikos/dense/factor.hpp>

namespace lytikos {

struct [[nodiscard]] MixedReport {
  Failure failure;
  int refinements = 0;
  int gmres_steps = 0;
  /// Why the answer came from a double-precision factor; empty if it did not.
  std::string fallback;

  explicit operator bool() const { return failure.status == Status::ok; }
};

/// Solves to double precision with a single-precision factor. It refines, turns to GMRES where
/// that stalls, and factors a double-precision copy where that fails too.
///
/// Scalar is double or Kokkos::complex<double>. All calls are collective.
template <class Scalar, class Exec = DefaultExecution>
class MixedSolver {
 public:
  using Matrix = MatrixOn<Scalar, Exec>;

  /// Borrows `a`, which must neither change nor move while the solver lives, and factors a narrow
  /// copy, on the matrix units of a GPU whatever the options say.
  MixedSolver(const Exec& exec, Factorization kind, const Matrix& a, FactorOptions options = {});

  explicit operator bool() const { return failure_.status == Status::ok; }
  /// A failure is always that of A in double precision.
  const Failure& failure() const { return failure_; }

  /// Overwrites `b` with A⁻¹ b, unless the report tells of a failed factorization. A refined answer
  /// has ‖b − A x‖∞ ≤ √n ε ‖A‖∞ ‖x‖∞ in each column, and as a rule far less.
  MixedReport solve(const Exec& exec, Matrix& b);

  /// As Factor's, and as accurate as the factor in use.
  double log_determinant() const;
  /// As Factor's. It turns to double precision if single cannot resolve the figure.
  double reciprocal_condition(const Exec& exec);

 private:
  void fall_back(const Exec& exec, const std::string& reason);

  Factorization kind_;
  const Matrix* a_;
  FactorOptions options_;
  double norm_ = 0;
  double scale_ = 1;  // the narrow factor is that of scale_ A
  Failure failure_;
  std::string fallback_;
  std::optional<Factor<Single<Scalar>, Exec>> narrow_;
  std::optional<Factor<Scalar, Exec>> wide_;
  std::shared_ptr<BufferPool> vectors_;  // of the refinement, kept for the next solve
};

}  // namespace lytikos
