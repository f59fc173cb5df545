#include <lytikos/comm/memory_check.hpp>
#include <lytikos/core/region.hpp>

#include "sparse/src/krylov/error_control.hpp"

namespace lytikos {

const char* to_string(Method method) {
  switch (method) {
  case Method::bicg: return "bicg";
  case Method::cocg: return "cocg";
  case Method::bicgstab: return "bicgstab";
  case Method::gmres: return "gmres";
  case Method::direct: return "direct";
  }
  return "unknown";
}

void KrylovOptions::check() const {
  require(tolerance >= 0, "the tolerance must be zero or more");
  require(max_iterations >= 0, "the number of iterations must be zero or more");
  require(restart > 0, "GMRES needs at least one step between restarts");
  require(patience >= 0, "the patience must be zero or more");
}

template <class Scalar, class Exec>
KrylovReport Krylov::solve(const Exec& exec, const DistributedOperator<Scalar, Exec>& A,
                           const Operator<Scalar, Exec>* preconditioner,
                           const Array<const Scalar, Exec>& b, const Array<Scalar, Exec>& x,
                           const KrylovOptions& options) const {
  const Region region(std::string("lytikos::") + to_string(method));
  A.comm().collectively([&] {
    const Index size = A.local_size();
    require(method != Method::direct,
            "the direct method is no Krylov method; see SparseSolver or HelmholtzSolver");
    require(static_cast<Index>(b.size()) == size && static_cast<Index>(x.size()) == size,
            "b and x must have the operator's " + std::to_string(size) + " entries on this rank");
    require(size == 0 || b.data() + size <= x.data() || x.data() + size <= b.data(),
            "b and x must not overlap");
    require(!preconditioner || preconditioner->local_size() == size,
            "the preconditioner must be distributed as the operator is");
    require(method != Method::cocg ||
                (A.is_symmetric() && (!preconditioner || preconditioner->is_symmetric())),
            "COCG needs a symmetric operator and preconditioner; BiCG, BiCGSTAB and GMRES do not");
    options.check();
  });
  A.comm().require_same("the method and its options", static_cast<int>(method), options.tolerance,
                        options.max_iterations, preconditioner != nullptr, options.restart,
                        options.patience, options.random_shadow, options.estimates_error);
  if (!A.is_judged_by_residual()) {  // a wave solver has counted its vectors already
    const double basis =
        method == Method::gmres
            ? (preconditioner ? 2.0 : 1.0) * smaller<Index>(options.restart, options.max_iterations)
            : 0;
    const double bytes = (krylov_vectors + basis) * A.local_size() * sizeof(Scalar);
    if (A.comm().max(bytes) > bytes_worth_asking_for)
      require_memory(A.comm(), MemoryNeed::in<Exec>(bytes));
  }
  const System<Scalar, Exec> system{exec, A, preconditioner, x};
  KrylovReport report = solve_to_residual<Scalar, Exec>(method, system, b, options);
  const bool controls_error =
      options.estimates_error && options.tolerance > 0 && !A.is_judged_by_residual();
  if (report && controls_error) {
    if (A.comm().sum(Vectors<Scalar, Exec>::magnitude(exec, b)) == 0)
      report.backward_error = report.error_estimate = 0;
    else ErrorControl<Scalar, Exec>(method, system, b, options, report).run();
    exec.fence();
  }
  if (report.cause.empty())
    report.cause = why_unsolved(report.status, report.iterations, report.residual);
  report.notes = notes_of_breakdowns(report);
  return report;
}

#define INSTANTIATE(Scalar, Exec)                                                           \
  template KrylovReport Krylov::solve(                                                      \
      const Exec&, const DistributedOperator<Scalar, Exec>&, const Operator<Scalar, Exec>*, \
      const Array<const Scalar, Exec>&, const Array<Scalar, Exec>&, const KrylovOptions&) const;
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
