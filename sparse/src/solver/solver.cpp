#include <lytikos/core/message.hpp>
#include <lytikos/sparse/multigrid.hpp>
#include <lytikos/sparse/separable.hpp>
#include <lytikos/sparse/solver.hpp>

#include "sparse/src/krylov/recurrence.hpp"
#include "sparse/src/krylov/reports.hpp"
#include "sparse/src/preconditioners/multigrid_level.hpp"
#include "sparse/src/preconditioners/two_grid.hpp"
#include "sparse/src/solver/rank_traits.hpp"
#include "sparse/src/solver/refinement.hpp"
#include "sparse/src/solver/single_precision.hpp"
#include "sparse/src/solver/strategies.hpp"
#include "sparse/src/solver/wave_factor.hpp"

namespace lytikos {
namespace {

template <class Inner, class Scalar, class Exec>
std::shared_ptr<const Operator<Inner, Exec>> preconditioner_for(
    const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H, Preconditioning kind) {
  if (kind == Preconditioning::separable) return std::make_shared<Separable<Inner, Exec>>(exec, H);
  return std::make_shared<Multigrid<Inner, Exec>>(exec, compact_level<Inner>(exec, H));
}

/// Returns a preconditioner in single precision as one for vectors of `Scalar`.
template <class Scalar, class Exec>
std::shared_ptr<const Operator<Scalar, Exec>> for_scalar(
    const Communicator& comm, std::shared_ptr<const Operator<Single<Scalar>, Exec>> single) {
  if constexpr (is_single<Scalar>) return single;
  else return single ? std::make_shared<InSinglePrecision<Exec>>(comm, single) : nullptr;
}

/// Puts the outcome of a solve into words.
void explain(HelmholtzReport& report) {
  const auto name = [](const Strategy& strategy) {
    return sentence(to_string(strategy.method), " and the preconditioner ",
                    to_string(strategy.preconditioner));
  };
  const auto is_change = [](const Restart& restart) {
    return restart.cause == Status::not_converged;
  };
  report.cause = why_unsolved(report.status, report.iterations, report.residual);
  report.notes = notes_of_breakdowns(report);
  if (std::any_of(report.restarts.begin(), report.restarts.end(), is_change) &&
      name(report.first_strategy) != name(report.strategy)) {
    report.notes.insert(report.notes.begin(), "the iteration stalled with " +
                                                  name(report.first_strategy) +
                                                  ", and went on with " + name(report.strategy));
  }
}

template <class Scalar, class Exec>
double contrast_of(const HelmholtzOperator<Scalar, Exec>& H) {
  return lateral_contrast(H.comm(), H.medium(), H.medium().planes_owned(H.slabs()));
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
                                               const ProgressCallback& progress, Inverse lagged)
    : H_(H), plan_(plan) {
  H.comm().require_same("the plan", plan.direct, plan.mixed, plan.block, plan.may_turn_to_double,
                        plan.iterations_before_factor, plan.has_room_only_for_mixed, plan.two_grid,
                        plan.compression, plan.coarse_compression, plan.lagged_iterations,
                        lagged != nullptr);
  require(Range{1, widest_block + 1}.contains(plan.block) &&
              (plan.direct || choice.method != Method::direct),
          "the plan does not go with the choice");
  if (choice.method != Method::direct)
    strategies_ = plan_strategies(H.medium(), H.speeds(), contrast_of(H), H.frequency(), choice);
  if (plan.two_grid && !choice.preconditioner)
    strategies_.insert(strategies_.begin(), {Method::cocg, Preconditioning::two_grid});
  const Strategy direct{Method::direct, Preconditioning::none};
  if (plan.direct) strategies_.insert(strategies_.begin(), plan.may_turn_to_double ? 2 : 1, direct);
  else if (plan.iterations_before_factor > 0) strategies_.push_back(direct);
  (plan.lagged_iterations > 0 ? lagged_ : spent_) = std::move(lagged);
  if (!lagged_) prepare(exec, progress);
}

template <class Scalar, class Exec>
void HelmholtzSolver<Scalar, Exec>::prepare(const Exec& exec, const ProgressCallback& progress) {
  if (is_prepared_) return;
  if (lagged_) spent_ = std::move(lagged_);
  if (strategy().method != Method::direct) spent_ = nullptr;
  if (strategy().preconditioner == Preconditioning::two_grid) make_two_grid(exec, progress);
  while (!factor_ && strategy().method == Method::direct) {
    const std::size_t tried = current_;
    make_factor(exec, progress);
    if (current_ == tried) break;
  }
  if (strategy().method == Method::direct) preconditioner_ = factor_;
  else if (!preconditioner_) make_preconditioner(exec);
  is_prepared_ = true;
}

/// Where the factor is singular or does not fit, it goes on to a later strategy if there is one.
template <class Scalar, class Exec>
void HelmholtzSolver<Scalar, Exec>::make_factor(const Exec& exec,
                                                const ProgressCallback& progress) {
  std::size_t next = current_ + 1;
  try {
    factor_ =
        wave_factor(exec, H_, {plan_.mixed, plan_.compression, progress, plan_.keeps_analysis},
                    std::move(spent_));
  } catch (const OutOfMemory&) {
    if (plan_.may_turn_to_double) ++next;
    if (next >= strategies_.size()) throw;
  }
  if (!factor_ && next < strategies_.size()) change_to(next);
}

/// Where it is singular or does not fit, the solver goes on to the next preconditioner, if any.
template <class Scalar, class Exec>
void HelmholtzSolver<Scalar, Exec>::make_two_grid(const Exec& exec,
                                                  const ProgressCallback& progress) {
  const bool has_other = strategies_.back().preconditioner != Preconditioning::two_grid;
  try {
    preconditioner_ =
        for_scalar<Scalar>(H_.comm(), two_grid(exec, H_, plan_.coarse_compression, progress));
  } catch (const OutOfMemory&) {
    if (!has_other) throw;
  }
  if (!preconditioner_ && has_other) change_to(current_ + 1);
}

template <class Scalar, class Exec>
void HelmholtzSolver<Scalar, Exec>::change_to(std::size_t strategy) {
  const bool was_direct =
      std::exchange(plan_.direct, strategies_[strategy].method == Method::direct);
  plan_.mixed = plan_.direct && !was_direct && plan_.has_room_only_for_mixed;
  plan_.may_turn_to_double = false;
  current_ = strategy;
  plan_.two_grid = strategies_[strategy].preconditioner == Preconditioning::two_grid;
  if (plan_.two_grid) return;  // whose preconditioner serves every method
  preconditioner_ = factor_ = nullptr;
  is_prepared_ = false;
}

template <class Scalar, class Exec>
void HelmholtzSolver<Scalar, Exec>::make_preconditioner(const Exec& exec) {
  const Method method = strategy().method;
  const Preconditioning kind = strategy().preconditioner;
  if (kind == Preconditioning::none || kind == Preconditioning::two_grid) return;
  if (kind == Preconditioning::multigrid && H_.medium().has_constant_couplings()) {
    preconditioner_ = std::make_shared<Multigrid<Scalar, Exec>>(exec, H_);
    return;
  }
  preconditioner_ =
      method == Method::bicgstab || method == Method::gmres
          ? for_scalar<Scalar>(H_.comm(), preconditioner_for<Single<Scalar>>(exec, H_, kind))
          : preconditioner_for<Scalar>(exec, H_, kind);
}

template <class Scalar, class Exec>
bool HelmholtzSolver<Scalar, Exec>::may_change(const KrylovOptions& options) const {
  return current_ + 1 < strategies_.size() && options.tolerance > 0;
}

template <class Scalar, class Exec>
bool HelmholtzSolver<Scalar, Exec>::may_turn_to_factor() const {
  return !plan_.direct && strategies_.back().method == Method::direct;
}

template <class Scalar, class Exec>
KrylovOptions HelmholtzSolver<Scalar, Exec>::adapted(KrylovOptions options,
                                                     Index iterations) const {
  if (may_turn_to_factor() && may_change(options))
    options.max_iterations =
        smaller(options.max_iterations, larger(plan_.iterations_before_factor, iterations));
  options.max_iterations -= iterations;
  options.random_shadow = options.random_shadow || !H_.medium().has_constant_couplings();
  if (may_change(options) || factor_)
    options.patience = patience_with(strategy(), H_.medium(), H_.speeds(), H_.frequency());
  if (factor_ || (plan_.two_grid && current_ > 0)) options.restart = direct_restart;
  return options;
}

template <class Scalar, class Exec>
void HelmholtzSolver<Scalar, Exec>::finish(const Exec& exec, const ConstVector& b, const Vector& x,
                                           const KrylovOptions& options, HelmholtzReport& whole) {
  while (true) {
    prepare(exec);
    if (strategy().method == Method::direct && !factor_) {
      KrylovOptions none = options;
      none.max_iterations = 0;
      append_report(whole, cocg(exec, H_, b, x, none));
      if (!whole) whole.status = Status::singular;
      return;
    }
    const KrylovOptions own = adapted(options, whole.iterations);
    const Krylov krylov{factor_ ? Method::gmres : strategy().method};
    const KrylovReport part = preconditioner_ ? krylov(exec, H_, *preconditioner_, b, x, own)
                                              : krylov(exec, H_, b, x, own);
    append_report(whole, part);
    whole.strategy = strategy();
    if (!factor_ && !part.restarts.empty()) whole.strategy.method = part.restarts.back().method;
    const bool at_rounding =
        part.status == Status::inaccurate && part.residual < std::sqrt(unit_roundoff<Scalar>);
    const bool is_overdue =
        may_turn_to_factor() && whole.iterations >= plan_.iterations_before_factor;
    if (part || at_rounding || !may_change(options) ||
        (part.iterations == 0 && !factor_ && !is_overdue) ||
        whole.iterations == options.max_iterations)
      return;

    if (!(part.residual < 1)) Vectors<Scalar, Exec>::clear(exec, x);
    change_to(is_overdue ? strategies_.size() - 1 : current_ + 1);
    whole.restarts.push_back({whole.iterations, Status::not_converged, strategy().method});
  }
}

template <class Scalar, class Exec>
HelmholtzReport HelmholtzSolver<Scalar, Exec>::solve(const Exec& exec, const ConstVector& b,
                                                     const Vector& x,
                                                     const KrylovOptions& options) {
  HelmholtzReport whole{{}, strategy(), strategy()};
  finish(exec, b, x, options, whole);
  explain(whole);
  return whole;
}

template <class Scalar, class Exec>
std::vector<KrylovReport> HelmholtzSolver<Scalar, Exec>::try_lagged(const Exec& exec,
                                                                    Tile<Scalar> b, Tile<Scalar> x,
                                                                    KrylovOptions options,
                                                                    bool starts_from_x) {
  if (!starts_from_x) Vectors<Scalar, Exec>::clear(exec, Vector(x.data, x.size()));
  options.max_iterations = smaller(options.max_iterations, plan_.lagged_iterations);
  options.patience = 3;
  std::vector reports(b.columns,
                      solve_stacked(exec, Method::cocg, H_, lagged_.get(), b, x, options));
  options.max_iterations = 0;
  for (Index j = 0; j < b.columns; ++j) {
    const KrylovReport own = cocg(exec, H_, column_of<Exec>(b, j), column_of<Exec>(x, j), options);
    if (!own) return {};
    reports[j].status = Status::ok;
    reports[j].residual = reports[j].scaled_residual = own.residual;
  }
  return reports;
}

/// Refines with the factor, or else iterates on all columns as one system.
template <class Scalar, class Exec>
std::vector<KrylovReport> HelmholtzSolver<Scalar, Exec>::start_together(
    const Exec& exec, Tile<Scalar> b, Tile<Scalar> x, const KrylovOptions& options,
    bool starts_from_x) {
  if (lagged_) {
    std::vector<KrylovReport> reports = try_lagged(exec, b, x, options, starts_from_x);
    if (!reports.empty()) return reports;
    starts_from_x = false;
  }
  prepare(exec);
  while (factor_ && options.max_iterations > 0) {
    // A single factor that gains little in a pass would take dozens of them, and GMRES after those.
    const double least_gain = plan_.may_turn_to_double ? 30 : 2;
    std::vector<KrylovReport> reports =
        BlockRefinement<Scalar, Exec>(exec, H_, b, x, residuals_, plan_.mixed)
            .run(*factor_, options, least_gain);
    const auto is_poor = [&](const KrylovReport& report) {
      return !report && report.iterations < options.max_iterations && !(report.residual < 1e-12);
    };
    if (!plan_.may_turn_to_double || !may_change(options) ||
        std::none_of(reports.begin(), reports.end(), is_poor))
      return reports;
    change_to(current_ + 1);
    prepare(exec);
  }
  if (!starts_from_x) Vectors<Scalar, Exec>::clear(exec, Vector(x.data, x.size()));
  // The block would not fit with the vectors of any other method than the planned one.
  if (b.columns == 1 || plan_.direct || current_ > 0) return std::vector<KrylovReport>(b.columns);
  KrylovReport report =
      solve_stacked(exec, strategy().method, H_, preconditioner_.get(), b, x, adapted(options, 0));
  // Each column's own residual is yet to be found.
  report.status = Status::not_converged;
  return std::vector(b.columns, report);
}

template <class Scalar, class Exec>
std::vector<HelmholtzReport> HelmholtzSolver<Scalar, Exec>::solve_columns(
    const Exec& exec, Tile<Scalar> b, Tile<Scalar> x, const KrylovOptions& options,
    bool starts_from_x) {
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
                         options.max_iterations, starts_from_x);
  std::vector<HelmholtzReport> reports;
  for (Index first = 0; first < b.columns; first += plan_.block) {
    const Range some = Range{0, b.columns}.piece(first, plan_.block);
    const auto block = [&](const Tile<Scalar>& tile) {
      return Tile<Scalar>{tile.data + first * tile.rows, tile.rows, some.size(), tile.rows};
    };
    const std::vector<KrylovReport> starts =
        start_together(exec, block(b), block(x), options, starts_from_x);
    const Strategy began_with = strategy();
    for (Index j = 0; j < some.size(); ++j) {
      HelmholtzReport& report =
          reports.emplace_back(HelmholtzReport{starts[j], began_with, began_with});
      if (report) continue;
      if (!(report.residual <= 1)) Vectors<Scalar, Exec>::clear(exec, column_of<Exec>(block(x), j));
      finish(exec, column_of<Exec>(block(b), j), column_of<Exec>(block(x), j), options, report);
    }
  }
  for (HelmholtzReport& report : reports) explain(report);
  exec.fence();
  return reports;
}

#define INSTANTIATE(Scalar, Exec) template class HelmholtzSolver<Scalar, Exec>;
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
