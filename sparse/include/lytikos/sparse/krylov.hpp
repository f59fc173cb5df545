// BiCG, COCG, BiCGSTAB and GMRES:
//
//   auto report = lytikos::bicg(exec, A, b, x, options);
//   auto report = lytikos::cocg(exec, A, preconditioner, b, x, options);
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include <lytikos/comm/communicator.hpp>
#include <lytikos/core/operator.hpp>
#include <lytikos/core/status.hpp>

namespace lytikos {

/// Holds this rank's scale factors for a matrix whose rows or columns differ widely in size.
template <class Exec>
struct OperatorScales {
  /// These weights bring each row's sum of moduli near 1. A solve must also converge with them.
  Array<const double, Exec> row_weights;
  /// Whether to iterate on diag(left) A diag(right), with powers of two that are equal if A = Aᵀ.
  bool equilibrates = false;
  Array<const double, Exec> left = {}, right = {};
};

/// Represents the matrix of a linear system: an operator that knows which ranks share its vectors.
template <class Scalar, class Exec = DefaultExecution>
class DistributedOperator : public Operator<Scalar, Exec> {
 public:
  virtual const Communicator& comm() const = 0;
  /// Returns the scale factors, or null if the rows are alike. All ranks must agree on which.
  virtual const OperatorScales<Exec>* scales() const { return nullptr; }
  /// Returns whether a small ‖b − Ax‖₂ is enough for a solve, as where the error of the
  /// discretization is far larger. Otherwise `KrylovOptions::estimates_error` applies.
  virtual bool is_judged_by_residual() const { return false; }
};

enum class Method {
  bicg,
  cocg,  ///< BiCG at half the cost, for a symmetric matrix and preconditioner
  bicgstab,
  gmres,  ///< flexible and restarted; its residual never grows
  direct  ///< a factor, which only a `SparseSolver` or a `HelmholtzSolver` has
};

const char* to_string(Method method);

/// A solve allocates at most this many vectors, besides the basis of GMRES.
constexpr int krylov_vectors = 20;

struct KrylovOptions {
  /// The target for ‖b − Ax‖₂ / ‖b‖₂. Zero runs all `max_iterations`, unless the residual vanishes.
  double tolerance = 1e-6;
  Index max_iterations = 20000;
  ProgressCallback progress = nullptr;
  /// The number of GMRES steps between restarts. Each takes a vector, or two with a preconditioner.
  int restart = 30;
  /// A solve ends as not converged once this many iterations in a row have not halved the residual.
  /// Zero sets no such limit.
  Index patience = 0;
  /// Whether BiCGSTAB's shadow residual is pseudo-random rather than the first residual. A random
  /// one is safer where b is zero nearly everywhere.
  bool random_shadow = false;
  /// Whether a solve must also meet the tolerance row by row, and have an estimated error below the
  /// tolerance's square root. The estimate takes a second solve, for a random right-hand side.
  bool estimates_error = true;

  /// Throws `InvalidArgument` for a value that is out of range.
  void check() const;
};

/// Records that a solve started again from the recomputed residual.
struct Restart {
  Index iteration;
  /// The cause is `Status::breakdown`, `Status::inaccurate` if rounding led the recurrence astray,
  /// or `Status::not_converged` if a `HelmholtzSolver` gave up a strategy.
  Status cause;
  /// The method that continued the solve.
  Method method;
};

/// Describes the outcome of a solve. The report is the same on every rank, except for `seconds`.
struct [[nodiscard]] KrylovReport {
  /// The status is `ok` if the residuals and errors are as small as `KrylovOptions` asks, and
  /// `inaccurate` if rounding prevents that. Where the operator has scales, either `residual` or
  /// `scaled_residual` may rest at the level of rounding.
  Status status = Status::not_converged;
  Index iterations = 0;
  /// The residual is ‖b − Ax‖₂ / ‖b‖₂, recomputed from the x that is returned.
  double residual = 0;
  /// The time spent in the iterations alone.
  double seconds = 0;
  /// The relative residual at the start, and after each iteration as the recurrence has it.
  std::vector<double> history;
  std::vector<Restart> restarts;
  /// The relative residual with the operator's row weights, if it has any.
  double scaled_residual = 0;
  /// An upper estimate of the largest |b − Ax|ᵢ / (|A| |x| + |b|)ᵢ, or NaN if none was computed.
  double backward_error = NAN;
  /// An estimate of ‖x − A⁻¹b‖∞ / ‖x‖∞, or NaN if none was computed.
  double error_estimate = NAN;
  /// Says in a sentence why the status is not `ok`.
  std::string cause = {};
  Warnings warnings = {};
  /// The notes tell what slowed the solve, such as a restart. They do not question the answer.
  std::vector<std::string> notes = {};

  explicit operator bool() const { return status == Status::ok; }
};

/// Solves Ax = b, starting from x, and reports a failure in the status. After a breakdown a method
/// restarts. If it gained nothing since the last restart, COCG gives way to BiCG, and BiCG to
/// BiCGSTAB. Throws `InvalidArgument` for invalid options, vectors that overlap or have the wrong
/// length, or COCG without symmetry. Calls are collective, and ranks may differ in `Exec`.
struct Krylov {
  Method method;

  template <class Scalar, class Exec>
  KrylovReport operator()(const Exec& exec, const DistributedOperator<Scalar, Exec>& A,
                          const typename Operator<Scalar, Exec>::ConstVector& b,
                          const typename Operator<Scalar, Exec>::Vector& x,
                          const KrylovOptions& options = {}) const {
    return solve<Scalar, Exec>(exec, A, nullptr, b, x, options);
  }

  /// Solves Ax = b with a `preconditioner`, which approximates the inverse of `A`.
  template <class Scalar, class Exec>
  KrylovReport operator()(const Exec& exec, const DistributedOperator<Scalar, Exec>& A,
                          const Operator<Scalar, Exec>& preconditioner,
                          const typename Operator<Scalar, Exec>::ConstVector& b,
                          const typename Operator<Scalar, Exec>::Vector& x,
                          const KrylovOptions& options = {}) const {
    return solve<Scalar, Exec>(exec, A, &preconditioner, b, x, options);
  }

 private:
  template <class Scalar, class Exec>
  KrylovReport solve(const Exec& exec, const DistributedOperator<Scalar, Exec>& A,
                     const Operator<Scalar, Exec>* preconditioner,
                     const Array<const Scalar, Exec>& b, const Array<Scalar, Exec>& x,
                     const KrylovOptions& options) const;
};

inline constexpr Krylov bicg{Method::bicg};
inline constexpr Krylov cocg{Method::cocg};
inline constexpr Krylov bicgstab{Method::bicgstab};
inline constexpr Krylov gmres{Method::gmres};

}  // namespace lytikos
