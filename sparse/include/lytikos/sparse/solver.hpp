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
class GridFactor;

/// Reports on all strategies that a solve tried. A change of strategy is a restart with the cause
/// `Status::not_converged`. An iteration of the direct method is one solve with its factor.
struct [[nodiscard]] HelmholtzReport : KrylovReport {
  /// The solve ended with `strategy` and began with `first_strategy`.
  Strategy strategy = {};
  Strategy first_strategy = {};
};

/// Solves systems with a `HelmholtzOperator`. Unless the caller chose the method, the solver drops
/// a strategy that stalls, for this solve and later ones. Where its plan allows, it may then turn
/// to a factor, or to a more precise one. All calls are collective.
template <class Scalar, class Exec = DefaultExecution>
class HelmholtzSolver {
 public:
  using Vector = Array<Scalar, Exec>;
  using ConstVector = Array<const Scalar, Exec>;
  using Inverse = std::shared_ptr<const Operator<Scalar, Exec>>;

  /// Plans for `shots` right-hand sides and, for a direct plan, factors. Throws as `plan_waves`
  /// does, and throws `OutOfMemory` if the factor does not fit and no other strategy remains.
  HelmholtzSolver(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
                  const StrategyChoice& choice = {}, Index shots = 1);
  /// Follows the `plan` that `plan_waves` gave for `choice`. `progress` tracks the factorization.
  /// `lagged` may be the `inverse()` of a solver for a slightly different model on the same slabs.
  /// `solve_columns` then iterates with that, and factors only once it converges too slowly. A
  /// factor that `keeps_analysis` then lends its analysis and its storage, if nobody else holds it.
  HelmholtzSolver(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
                  const StrategyChoice& choice, const WavePlan& plan,
                  const ProgressCallback& progress = nullptr, Inverse lagged = nullptr);

  /// Returns the plan, updated to show the factor that is now in use.
  const WavePlan& plan() const { return plan_; }
  /// Returns the strategy that the next solve starts with.
  const Strategy& strategy() const { return strategies_[current_]; }

  /// Returns the factor or the two-grid preconditioner that is in use, or null.
  Inverse inverse() const {
    return lagged_ ? lagged_ : plan_.has_factor() ? preconditioner_ : nullptr;
  }

  /// Solves Hx = b, starting from `x`. It reports and throws as `Krylov` does.
  HelmholtzReport solve(const Exec& exec, const ConstVector& b, const Vector& x,
                        const KrylovOptions& options = {});
  /// Solves for each column of `b`, `plan().block` at a time, and overwrites `x`. An iteration
  /// begins at zero unless it `starts_from_x`. Throws
  /// `InvalidArgument` if the tiles overlap, have the wrong shape or have gaps between columns.
  std::vector<HelmholtzReport> solve_columns(const Exec& exec, Tile<Scalar> b, Tile<Scalar> x,
                                             const KrylovOptions& options = {},
                                             bool starts_from_x = false);

 private:
  /// Makes the factor or the preconditioner of the current strategy, unless that is done.
  void prepare(const Exec& exec, const ProgressCallback& progress = nullptr);
  void make_factor(const Exec& exec, const ProgressCallback& progress);
  void make_two_grid(const Exec& exec, const ProgressCallback& progress);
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
                                           const KrylovOptions& options, bool starts_from_x);
  /// Returns the reports if the lagged inverse has solved all columns, and else none.
  std::vector<KrylovReport> try_lagged(const Exec& exec, Tile<Scalar> b, Tile<Scalar> x,
                                       KrylovOptions options, bool starts_from_x);

  HelmholtzOperator<Scalar, Exec> H_;
  WavePlan plan_;
  std::vector<Strategy> strategies_;
  std::size_t current_ = 0;
  bool is_prepared_ = false;
  std::shared_ptr<const GridFactor<Scalar, Exec>> factor_;
  Inverse preconditioner_, lagged_, spent_;
  Vector residuals_;
};

}  // namespace lytikos
