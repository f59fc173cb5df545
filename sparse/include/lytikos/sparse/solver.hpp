// Solves with a HelmholtzOperator by the method that suits its medium:
//
//   lytikos::HelmholtzSolver solver(exec, H);
//   auto report = solver.solve(exec, b, x);
#pragma once

#include <lytikos/dense/tile.hpp>
#include <lytikos/sparse/helmholtz.hpp>
#include <lytikos/sparse/strategy.hpp>

namespace lytikos {

template <class Scalar, class Exec>
class Multifrontal;

/// It covers all strategies that were tried. A change of strategy is a restart whose cause is
/// Status::not_converged. An iteration of the direct method is one solve with its factor.
struct [[nodiscard]] HelmholtzReport : KrylovReport {
  /// The one that it ended with, and the one that it began with.
  Strategy strategy = {};
  Strategy first_strategy = {};
};

/// If it may choose the method, it also gives up a strategy that stalls, for this solve and later
/// ones. It may then turn to a factor, or to a more precise one, as its plan allows. All calls are
/// collective.
template <class Scalar, class Exec = DefaultExecution>
class HelmholtzSolver {
 public:
  using Vector = Array<Scalar, Exec>;
  using ConstVector = Array<const Scalar, Exec>;

  /// It plans for so many right-hand sides. The direct method factors here.
  HelmholtzSolver(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
                  const StrategyChoice& choice = {}, Index shots = 1);
  /// With what plan_waves gave for that choice. `progress` hears of the factorization.
  HelmholtzSolver(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
                  const StrategyChoice& choice, const WavePlan& plan,
                  const ProgressCallback& progress = nullptr);

  /// It shows the factor that is in use, if the solver has changed that.
  const WavePlan& plan() const { return plan_; }
  /// The one that the next solve starts with.
  const Strategy& strategy() const { return strategies_[current_]; }

  /// Solves Hx = b, starting from x.
  HelmholtzReport solve(const Exec& exec, const ConstVector& b, const Vector& x,
                        const KrylovOptions& options = {});
  /// Solves for each column, plan().block of them at a time, whatever x holds. The columns of each
  /// tile follow each other without a gap.
  std::vector<HelmholtzReport> solve_columns(const Exec& exec, Tile<Scalar> b, Tile<Scalar> x,
                                             const KrylovOptions& options = {});

 private:
  /// Makes the factor or the preconditioner of the current strategy, unless that is done.
  void prepare(const Exec& exec, const ProgressCallback& progress = nullptr);
  void make_factor(const Exec& exec, const ProgressCallback& progress);
  void make_preconditioner(const Exec& exec);
  void change_to(std::size_t strategy);
  bool may_change(const KrylovOptions& options) const;
  /// Whether an iterative strategy is in use, and a factor is the last resort.
  bool may_turn_to_factor() const;
  /// `options` as the current strategy takes them, after so many iterations of a solve.
  KrylovOptions adapted(KrylovOptions options, Index iterations) const;
  /// Goes on with what `whole` has begun.
  void finish(const Exec& exec, const ConstVector& b, const Vector& x, const KrylovOptions& options,
              HelmholtzReport& whole);
  std::vector<KrylovReport> start_together(const Exec& exec, Tile<Scalar> b, Tile<Scalar> x,
                                           const KrylovOptions& options);

  HelmholtzOperator<Scalar, Exec> H_;
  WavePlan plan_;
  std::vector<Strategy> strategies_;
  std::size_t current_ = 0;
  bool is_prepared_ = false;
  std::shared_ptr<const Multifrontal<Scalar, Exec>> factor_;
  std::shared_ptr<const Operator<Scalar, Exec>> preconditioner_;
  Vector residuals_;
};

}  // namespace lytikos
