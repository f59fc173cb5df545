#include <lytikos/sparse/multigrid.hpp>
#include <lytikos/sparse/separable.hpp>

#include "sparse/src/helmholtz/discretization.hpp"
#include "sparse/src/helmholtz/single_precision.hpp"
#include "sparse/src/helmholtz/strategies.hpp"
#include "sparse/src/multigrid/wide_multigrid.hpp"

namespace lytikos {
namespace {

template <class Inner, class Scalar, class Exec>
std::shared_ptr<const Operator<Inner, Exec>> make_preconditioner(
    const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H, Preconditioning kind) {
  if (kind == Preconditioning::separable) return std::make_shared<Separable<Inner, Exec>>(exec, H);
  return std::make_shared<WideMultigrid<Inner, Exec>>(exec, H);
}

/// Makes `whole` end as `part` does, which went on from it.
void append_report(KrylovReport& whole, const KrylovReport& part) {
  for (Restart restart : part.restarts) {
    restart.iteration += whole.iterations;
    whole.restarts.push_back(restart);
  }
  whole.history.insert(whole.history.end(), part.history.begin() + !whole.history.empty(),
                       part.history.end());
  whole.status = part.status;
  whole.iterations += part.iterations;
  whole.residual = part.residual;
  whole.scaled_residual = part.scaled_residual;
  whole.seconds += part.seconds;
}

}  // namespace

template <class Scalar, class Exec>
HelmholtzSolver<Scalar, Exec>::HelmholtzSolver(const Exec& exec,
                                               const HelmholtzOperator<Scalar, Exec>& H,
                                               const StrategyChoice& choice)
    : H_(H) {
  H.comm().require_same("the method and the preconditioner",
                        choice.method ? static_cast<int>(*choice.method) : -1,
                        choice.preconditioner ? static_cast<int>(*choice.preconditioner) : -1);
  plan_ = plan_strategies(H.slabs(), H.medium(), H.scheme(), H.speeds(), H.frequency(), choice);
  prepare(exec);
}

template <class Scalar, class Exec>
void HelmholtzSolver<Scalar, Exec>::prepare(const Exec& exec) {
  const Method method = strategy().method;
  const Preconditioning kind = strategy().preconditioner;
  preconditioner_ = nullptr;
  if (kind == Preconditioning::none) return;
  if (kind == Preconditioning::multigrid && H_.medium().has_constant_couplings()) {
    preconditioner_ = std::make_shared<Multigrid<Scalar, Exec>>(exec, H_);
    return;
  }
  if constexpr (std::is_same_v<Real<Scalar>, double>) {
    if (method == Method::bicgstab || method == Method::gmres) {
      const auto inner = make_preconditioner<Kokkos::complex<float>>(exec, H_, kind);
      return H_.comm().collectively(
          [&] { preconditioner_ = std::make_shared<InSinglePrecision<Exec>>(inner); });
    }
  }
  preconditioner_ = make_preconditioner<Scalar>(exec, H_, kind);
}

template <class Scalar, class Exec>
HelmholtzReport HelmholtzSolver<Scalar, Exec>::solve(const Exec& exec, const ConstVector& b,
                                                     const Vector& x,
                                                     const KrylovOptions& options) {
  HelmholtzReport whole;
  KrylovOptions own = options;
  own.random_shadow = options.random_shadow || !H_.medium().has_constant_couplings();
  while (true) {
    const bool may_change = current_ + 1 < plan_.size() && options.tolerance > 0;
    own.max_iterations = options.max_iterations - whole.iterations;
    own.patience = may_change ? patience_with(strategy(), H_.medium(), H_.speeds(), H_.frequency())
                              : options.patience;
    if (!preconditioner_) prepare(exec);
    const Krylov krylov{strategy().method};
    const KrylovReport part = preconditioner_ ? krylov(exec, H_, *preconditioner_, b, x, own)
                                              : krylov(exec, H_, b, x, own);
    append_report(whole, part);
    whole.strategy = {part.restarts.empty() ? krylov.method : part.restarts.back().method,
                      strategy().preconditioner};
    const bool at_rounding =
        part.status == Status::inaccurate && part.residual < std::sqrt(unit_roundoff<Scalar>);
    if (part || at_rounding || !may_change || part.iterations == 0 ||
        whole.iterations == options.max_iterations)
      return whole;

    if (!(part.residual < 1)) Vectors<Scalar, Exec>::clear(exec, x);
    ++current_;
    preconditioner_ = nullptr;
    whole.restarts.push_back({whole.iterations, Status::not_converged, strategy().method});
  }
}

#define INSTANTIATE(Scalar, Exec) template class HelmholtzSolver<Scalar, Exec>;
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
