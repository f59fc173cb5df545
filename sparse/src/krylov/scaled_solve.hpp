#pragma once

#include "sparse/src/krylov/restarts.hpp"

namespace lytikos {

/// Solves until the residual meets the tolerance both as it is and with the row weights of
/// `scales`.
template <class Scalar, class Exec>
KrylovReport solve_scaled(Method method, const System<Scalar, Exec>& system,
                          const Array<const Scalar, Exec>& b, const KrylovOptions& options,
                          const OperatorScales<Exec>& scales) {
  const Exec& exec = system.exec;
  const Communicator& comm = system.A.comm();
  const DiagonalScaling<Scalar, Exec> left{scales.left}, right{scales.right};
  Array<Scalar, Exec> scratch, scaled_b;
  comm.collectively([&] {
    scratch = system.make_vector(0);
    scaled_b = system.make_vector(0);
  });
  left(exec, b, scaled_b);
  const ResidualGauge<Scalar, Exec> gauge(exec, comm, left.inverse(), {scales.row_weights}, scratch,
                                          scaled_b);

  KrylovReport report;
  if (scales.equilibrates) {
    const ScaledOperator<Scalar, Exec> A(comm, left, system.A, right, scratch);
    std::optional<ScaledOperator<Scalar, Exec>> M;
    if (system.preconditioner)
      M.emplace(comm, right.inverse(), *system.preconditioner, left.inverse(), scratch);
    // The caller's x keeps its start if the solve throws.
    Array<Scalar, Exec> y;
    comm.collectively([&] { y = system.make_vector(0); });
    right.inverse()(exec, system.x, y);
    static_cast<void>(report = KrylovSolve<Scalar, Exec>({exec, A, M ? &*M : nullptr, y}, scaled_b,
                                                         options, &gauge)
                                   .run(method));
    right(exec, y, system.x);
    exec.fence();
  } else {
    static_cast<void>(report = KrylovSolve<Scalar, Exec>(system, b, options, &gauge).run(method));
  }
  if (report.status != Status::inaccurate) return report;

  // Rounding has stopped one of the residuals. In huge rows that says nothing about x.
  const bool usable = report.residual <= options.tolerance
                          ? report.scaled_residual <= gauge.rounding_level(system.x)
                          : scales.equilibrates && report.scaled_residual <= options.tolerance;
  if (usable) report.status = Status::ok;
  return report;
}

/// Solves with the operator's own scales, if it has any.
template <class Scalar, class Exec>
KrylovReport solve_to_residual(Method method, const System<Scalar, Exec>& system,
                               const Array<const Scalar, Exec>& b, const KrylovOptions& options) {
  if (system.A.scales() && options.tolerance > 0)
    return solve_scaled<Scalar, Exec>(method, system, b, options, *system.A.scales());
  return KrylovSolve<Scalar, Exec>(system, b, options).run(method);
}

}  // namespace lytikos
