#include <lytikos/core/region.hpp>
#include <lytikos/sparse/settings.hpp>

#include "sparse/src/krylov/restarts.hpp"

namespace lytikos {
namespace {

template <class Scalar, class Exec>
KrylovReport solve_scaled(Method method, const System<Scalar, Exec>& system,
                          const Array<const Scalar, Exec>& b, const KrylovOptions& options) {
  const Exec& exec = system.exec;
  const Communicator& comm = system.A.comm();
  const OperatorScales<Exec>& scales = *system.A.scales();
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

}  // namespace

const char* to_string(Method method) {
  for (const auto& [word, each] : method_setting.choices) {
    if (each == method) return word.c_str();
  }
  return method == Method::direct ? "direct" : "unknown";
}

template <class Scalar, class Exec>
KrylovReport Krylov::solve(const Exec& exec, const DistributedOperator<Scalar, Exec>& A,
                           const Operator<Scalar, Exec>* preconditioner,
                           const Array<const Scalar, Exec>& b, const Array<Scalar, Exec>& x,
                           const KrylovOptions& options) const {
  const Region region(std::string("lytikos::") + to_string(method));
  A.comm().collectively([&] {
    const Index size = A.local_size();
    require(method != Method::direct, "the direct method is no Krylov method; see HelmholtzSolver");
    require(static_cast<Index>(b.size()) == size && static_cast<Index>(x.size()) == size,
            "b and x must have the operator's " + std::to_string(size) + " entries on this rank");
    require(size == 0 || b.data() + size <= x.data() || x.data() + size <= b.data(),
            "b and x must not overlap");
    require(!preconditioner || preconditioner->local_size() == size,
            "the preconditioner must be distributed as the operator is");
    require(method != Method::cocg ||
                (A.is_symmetric() && (!preconditioner || preconditioner->is_symmetric())),
            "COCG needs a symmetric operator and preconditioner; BiCG, BiCGSTAB and GMRES do not");
    require(options.tolerance >= 0, "the tolerance must be zero or more");
    require(options.max_iterations >= 0, "the number of iterations must be zero or more");
    require(options.restart > 0, "GMRES needs at least one step between restarts");
    require(options.patience >= 0, "the patience must be zero or more");
  });
  A.comm().require_same("the method and its options", static_cast<int>(method), options.tolerance,
                        options.max_iterations, preconditioner != nullptr, options.restart,
                        options.patience, options.random_shadow);
  const System<Scalar, Exec> system{exec, A, preconditioner, x};
  if (A.scales() && options.tolerance > 0)
    return solve_scaled<Scalar, Exec>(method, system, b, options);
  return KrylovSolve<Scalar, Exec>(system, b, options).run(method);
}

#define INSTANTIATE(Scalar, Exec)                                                           \
  template KrylovReport Krylov::solve(                                                      \
      const Exec&, const DistributedOperator<Scalar, Exec>&, const Operator<Scalar, Exec>*, \
      const Array<const Scalar, Exec>&, const Array<Scalar, Exec>&, const KrylovOptions&) const;
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
