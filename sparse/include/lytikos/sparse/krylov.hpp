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

/// This rank's factors for a matrix whose rows or columns differ widely in size.
template <class Exec>
struct OperatorScales {
  /// They bring each row's sum of moduli near 1. A solve must converge with its rows so weighted
  /// too.
  Array<const double, Exec> row_weights;
  /// Whether to iterate on diag(left) A diag(right), with powers of two that are equal if A = Aᵀ.
  bool equilibrates = false;
  Array<const double, Exec> left = {}, right = {};
};

/// The matrix of a linear system: an operator that knows the ranks which share its vectors.
template <class Scalar, class Exec = DefaultExecution>
class DistributedOperator : public Operator<Scalar, Exec> {
 public:
  virtual const Communicator& comm() const = 0;
  /// Null, on all ranks or on none, if its rows are alike.
  virtual const OperatorScales<Exec>* scales() const { return nullptr; }
  /// Whether a small ‖b − Ax‖₂ is enough for a solve, as where the error of the discretization is
  /// far larger. Otherwise KrylovOptions::estimates_error applies.
  virtual bool is_judged_by_residual() const { return false; }
};

enum class Method {
  bicg,
  cocg,  ///< BiCG at half the cost, for a symmetric matrix and preconditioner
  bicgstab,
  gmres,  ///< flexible and restarted; its residual never grows
  direct  ///< nested dissection, which only a HelmholtzSolver has
};

const char* to_string(Method method);

/// The most vectors that a solve allocates, besides the basis of GMRES.
constexpr int krylov_vectors = 20;

struct KrylovOptions {
  /// For ‖b − Ax‖₂ / ‖b‖₂. Zero runs all `max_iterations`, unless the residual vanishes.
  double tolerance = 1e-6;
  Index max_iterations = 20000;
  ProgressCallback progress = nullptr;
  /// The steps of GMRES between restarts. Each takes a vector, or two with a preconditioner.
  int restart = 30;
  /// A solve ends, not converged, once so many iterations in a row have not halved the residual.
  /// Zero sets no such limit.
  Index patience = 0;
  /// Whether BiCGSTAB's shadow residual is pseudo-random, and not the first residual. That is
  /// safer where b is zero nearly everywhere.
  bool random_shadow = false;
  /// Whether a solve must also meet the tolerance row by row, and have an estimated error below the
  /// tolerance's square root. The estimate takes a second solve, for a random right-hand side.
  bool estimates_error = true;
};

/// A new start from the recomputed residual.
struct Restart {
  Index iteration;
  /// Status::breakdown, or Status::inaccurate if rounding had led the recurrence astray, or
  /// Status::not_converged if a HelmholtzSolver gave up a strategy.
  Status cause;
  /// The method that went on.
  Method method;
};

/// Equal on every rank, but for `seconds`.
struct [[nodiscard]] KrylovReport {
  /// `ok` if the residuals and the errors below are as small as KrylovOptions asks; `inaccurate` if
  /// rounding keeps them from that. Where the operator has scales, one of the two residuals may
  /// rest at the level of rounding.
  Status status = Status::not_converged;
  Index iterations = 0;
  /// ‖b − Ax‖₂ / ‖b‖₂, recomputed from the x that is returned.
  double residual = 0;
  /// Of the iterations alone.
  double seconds = 0;
  /// The relative residual at the start, and after each iteration as the recurrence has it.
  std::vector<double> history;
  std::vector<Restart> restarts;
  /// `residual` with the operator's row weights, if it has any.
  double scaled_residual = 0;
  /// An upper estimate of the largest |b − Ax|ᵢ / (|A| |x| + |b|)ᵢ. It is NaN if it was not found.
  double backward_error = NAN;
  /// An estimate of ‖x − A⁻¹b‖∞ / ‖x‖∞. It is NaN if it was not found.
  double error_estimate = NAN;
  /// Says in a sentence why the status is not `ok`.
  std::string cause = {};
  Warnings warnings = {};
  /// Sentences on what slowed the solve, such as a restart. They cast no doubt on the answer.
  std::vector<std::string> notes = {};

  explicit operator bool() const { return status == Status::ok; }
};

/// Solves Ax = b, starting from x. Collective; ranks may differ in Exec. After a breakdown a method
/// restarts. If it gained nothing since it last did, COCG gives way to BiCG and BiCG to BiCGSTAB.
struct Krylov {
  Method method;

  template <class Scalar, class Exec>
  KrylovReport operator()(const Exec& exec, const DistributedOperator<Scalar, Exec>& A,
                          const typename Operator<Scalar, Exec>::ConstVector& b,
                          const typename Operator<Scalar, Exec>::Vector& x,
                          const KrylovOptions& options = {}) const {
    return solve<Scalar, Exec>(exec, A, nullptr, b, x, options);
  }

  /// `preconditioner` stands for the inverse of A.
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
