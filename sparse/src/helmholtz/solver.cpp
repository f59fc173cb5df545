#include <lytikos/sparse/multigrid.hpp>
#include <lytikos/sparse/separable.hpp>
#include <lytikos/sparse/solver.hpp>

#include "sparse/src/direct/refinement.hpp"
#include "sparse/src/helmholtz/discretization.hpp"
#include "sparse/src/helmholtz/rank_traits.hpp"
#include "sparse/src/helmholtz/single_precision.hpp"
#include "sparse/src/helmholtz/strategies.hpp"
#include "sparse/src/krylov/recurrence.hpp"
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

template <class Scalar, class Exec>
double contrast_of(const HelmholtzOperator<Scalar, Exec>& H) {
  return lateral_contrast(H.comm(), H.medium(), planes_counted(H.medium(), H.slabs()));
}

template <class Scalar, class Exec>
WavePlan plan_for(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
                  const StrategyChoice& choice, Index shots) {
  WaveTask task{
      H.medium(),       H.speeds(), contrast_of(H), H.frequency(), larger<Index>(shots, 1),
      is_single<Scalar>};
  const StrategyChoice settled = settle_ranks(exec, H.comm(), choice, task);
  return plan_waves(task, settled);
}

}  // namespace

template <class Scalar, class Exec>
HelmholtzSolver<Scalar, Exec>::HelmholtzSolver(const Exec& exec,
                                               const HelmholtzOperator<Scalar, Exec>& H,
                                               const StrategyChoice& choice, Index shots)
    : HelmholtzSolver(exec, H, choice, plan_for(exec, H, choice, shots)) {}

template <class Scalar, class Exec>
HelmholtzSolver<Scalar, Exec>::HelmholtzSolver(const Exec& exec,
                                               const HelmholtzOperator<Scalar, Exec>& H,
                                               const StrategyChoice& choice, const WavePlan& plan,
                                               const ProgressCallback& progress)
    : H_(H), plan_(plan) {
  H.comm().require_same("the plan", plan.direct, plan.mixed, plan.block);
  require(Range{1, widest_block + 1}.contains(plan.block) &&
              (plan.direct || choice.method != Method::direct),
          "the plan does not go with the choice");
  if (choice.method != Method::direct)
    strategies_ = plan_strategies(H.medium(), H.speeds(), contrast_of(H), H.frequency(), choice);
  if (plan.direct) factor_ = Multifrontal<Scalar, Exec>::factor(exec, H, plan.mixed, progress);
  if (factor_ || strategies_.empty())
    strategies_.insert(strategies_.begin(), {Method::direct, Preconditioning::none});
  else plan_.block = plan.direct ? 1 : plan.block;
  prepare(exec);
}

template <class Scalar, class Exec>
void HelmholtzSolver<Scalar, Exec>::prepare(const Exec& exec) {
  const Method method = strategy().method;
  const Preconditioning kind = strategy().preconditioner;
  preconditioner_ = factor_;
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
bool HelmholtzSolver<Scalar, Exec>::may_change(const KrylovOptions& options) const {
  return current_ + 1 < strategies_.size() && options.tolerance > 0;
}

template <class Scalar, class Exec>
KrylovOptions HelmholtzSolver<Scalar, Exec>::adapted(KrylovOptions options) const {
  options.random_shadow = options.random_shadow || !H_.medium().has_constant_couplings();
  if (may_change(options) || factor_)
    options.patience = patience_with(strategy(), H_.medium(), H_.speeds(), H_.frequency());
  if (factor_) options.restart = direct_restart;
  return options;
}

template <class Scalar, class Exec>
void HelmholtzSolver<Scalar, Exec>::finish(const Exec& exec, const ConstVector& b, const Vector& x,
                                           const KrylovOptions& options, HelmholtzReport& whole) {
  if (strategy().method == Method::direct && !factor_) {
    KrylovOptions none = options;
    none.max_iterations = 0;
    append_report(whole, cocg(exec, H_, b, x, none));
    if (!whole) whole.status = Status::singular;
    return;
  }
  while (true) {
    KrylovOptions own = adapted(options);
    own.max_iterations -= whole.iterations;
    if (!preconditioner_) prepare(exec);
    const Krylov krylov{factor_ ? Method::gmres : strategy().method};
    const KrylovReport part = preconditioner_ ? krylov(exec, H_, *preconditioner_, b, x, own)
                                              : krylov(exec, H_, b, x, own);
    append_report(whole, part);
    whole.strategy = strategy();
    if (!factor_ && !part.restarts.empty()) whole.strategy.method = part.restarts.back().method;
    const bool at_rounding =
        part.status == Status::inaccurate && part.residual < std::sqrt(unit_roundoff<Scalar>);
    if (part || at_rounding || !may_change(options) || (part.iterations == 0 && !factor_) ||
        whole.iterations == options.max_iterations)
      return;

    if (!(part.residual < 1)) Vectors<Scalar, Exec>::clear(exec, x);
    ++current_;
    preconditioner_ = factor_ = nullptr;
    whole.restarts.push_back({whole.iterations, Status::not_converged, strategy().method});
  }
}

template <class Scalar, class Exec>
HelmholtzReport HelmholtzSolver<Scalar, Exec>::solve(const Exec& exec, const ConstVector& b,
                                                     const Vector& x,
                                                     const KrylovOptions& options) {
  HelmholtzReport whole{{}, strategy(), strategy()};
  finish(exec, b, x, options, whole);
  return whole;
}

/// Refines with the factor, or else iterates on all columns as one system. Each column has norm 1
/// there, so that none hides behind another.
template <class Scalar, class Exec>
std::vector<KrylovReport> HelmholtzSolver<Scalar, Exec>::start_together(
    const Exec& exec, Tile<Scalar> b, Tile<Scalar> x, const KrylovOptions& options) {
  using Local = Vectors<Scalar, Exec>;
  if (factor_ && options.max_iterations > 0)
    return BlockRefinement<Scalar, Exec>(exec, H_, b, x, residuals_, plan_.mixed)
        .run(*factor_, options);
  const Vector all(x.data, x.size());
  Local::clear(exec, all);
  if (b.columns == 1 || plan_.direct) return std::vector<KrylovReport>(b.columns);

  std::optional<StackedHelmholtz<Scalar, Exec>> A;
  Vector units;
  H_.comm().collectively([&] {
    A.emplace(exec, H_, b.columns);
    units = allocate<Scalar, Exec>("lytikos::vector", b.size());
  });
  Local::combine(exec, units, {{1.0, Vector(b.data, b.size())}});
  std::vector<double> norms(b.columns);
  for (Index j = 0; j < b.columns; ++j) {
    norms[j] =
        normalize(exec, H_.comm(),
                  column_of<Exec>(Tile<Scalar>::contiguous(units.data(), b.rows, b.columns), j));
  }
  KrylovOptions own = adapted(options);
  own.tolerance /= std::sqrt(b.columns);
  if (!preconditioner_) prepare(exec);
  const Krylov krylov{strategy().method};
  KrylovReport report =
      preconditioner_
          ? krylov(exec, *A, StackedPreconditioner<Scalar, Exec>(*preconditioner_, b.columns),
                   units, all, own)
          : krylov(exec, *A, units, all, own);
  for (Index j = 0; j < b.columns; ++j)
    Local::combine(exec, column_of<Exec>(x, j), {{norms[j], column_of<Exec>(x, j)}});
  exec.fence();
  report.seconds /= b.columns;
  // Each column's own residual is yet to be found.
  report.status = Status::not_converged;
  return std::vector(b.columns, report);
}

template <class Scalar, class Exec>
std::vector<HelmholtzReport> HelmholtzSolver<Scalar, Exec>::solve_columns(
    const Exec& exec, Tile<Scalar> b, Tile<Scalar> x, const KrylovOptions& options) {
  H_.comm().collectively([&] {
    const auto fits = [&](const Tile<Scalar>& tile) {
      return tile.rows == H_.local_size() && tile.columns == b.columns &&
             (tile.empty() || tile.stride == tile.rows);
    };
    require(
        fits(b) && fits(x),
        "b and x must have the operator's rows on this rank, equally many columns, and no gaps");
    require(b.empty() || b.data + b.size() <= x.data || x.data + x.size() <= b.data,
            "b and x must not overlap");
    require(options.tolerance >= 0, "the tolerance must be zero or more");
  });
  H_.comm().require_same("the columns and the options", b.columns, options.tolerance,
                         options.max_iterations);
  std::vector<HelmholtzReport> reports;
  for (Index first = 0; first < b.columns; first += plan_.block) {
    const Range some = Range{0, b.columns}.piece(first, plan_.block);
    const auto block = [&](const Tile<Scalar>& tile) {
      return Tile<Scalar>{tile.data + first * tile.rows, tile.rows, some.size(), tile.rows};
    };
    const Strategy began_with = strategy();
    const std::vector<KrylovReport> starts = start_together(exec, block(b), block(x), options);
    for (Index j = 0; j < some.size(); ++j) {
      HelmholtzReport& report =
          reports.emplace_back(HelmholtzReport{starts[j], began_with, began_with});
      if (report) continue;
      if (!(report.residual <= 1)) Vectors<Scalar, Exec>::clear(exec, column_of<Exec>(block(x), j));
      finish(exec, column_of<Exec>(block(b), j), column_of<Exec>(block(x), j), options, report);
    }
  }
  exec.fence();
  return reports;
}

#define INSTANTIATE(Scalar, Exec) template class HelmholtzSolver<Scalar, Exec>;
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
