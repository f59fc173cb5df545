#include "drivers/tune/dense_search.hpp"

#include <lytikos/comm/memory_check.hpp>
#include <lytikos/dense/cost.hpp>
#include <lytikos/dense/factor.hpp>
#include <lytikos/dense/gemm.hpp>

#include "drivers/dense/generated.hpp"

namespace lytikos::drivers {
namespace {

class DenseSearch {
 public:
  DenseSearch(const Communicator& world, Factorization kind, Deadline deadline)
      : world_(world), kind_(kind), deadline_(std::move(deadline)) {}

  DenseTuning run(Report& best, std::vector<Report>& trials) {
    choose_order();
    const DensePlan untuned = best_;
    // On one rank a single call of the vendor's may be the default, and then it is the one to beat.
    DensePlan whole = best_;
    whole.panel = PanelStrategy::whole;
    const double whole_seconds = world_.size() == 1 ? seconds_of(whole) : infinity;
    if (!vendor_libraries(on_device).blas.empty()) {
      if (!on_device) challenge(&DensePlan::kernels, {Kernels::vendor});
      challenge(&DensePlan::kernels, {Kernels::portable});
    }
    if (traits_of(kind_).pivots) {
      challenge(&DensePlan::panel, {PanelStrategy::columns, PanelStrategy::gathered});
    }
    if (on_device) challenge(&DensePlan::panel, {PanelStrategy::host});
    const Index block = best_.block;
    challenge(&DensePlan::block, {2 * block, block / 2, 3 * block / 2, 3 * block / 4, 4 * block});
    challenge(&DensePlan::pipeline,
              {Pipeline::lookahead, Pipeline::split, Pipeline::chunked, Pipeline::none});
    const bool by_default = plan_for(world_, on_device, {kind_, order_}, 1).panel == whole.panel;
    if (by_default ? best_seconds_ > winning_margin * whole_seconds
                   : whole_seconds < winning_margin * best_seconds_) {
      // The other settings still serve where this one cannot.
      best_.panel = whole.panel;
      best_.kernels = whole.kernels;
      best_seconds_ = whole_seconds;
    }

    describe(best.add("n", order_), best_, best_seconds_);
    trials = trials_;
    // Where the cost formula chose right, it goes on choosing, for other grids too.
    const PanelStrategy open =
        whole_seconds < infinity ? PanelStrategy::device : PanelStrategy::automatic;
    const PanelStrategy panel = best_.panel == untuned.panel ? open : best_.panel;
    return {order_, best_.block, best_.pipeline, panel, best_.kernels};
  }

 private:
  static constexpr bool on_device = is_device<DefaultExecution>;

  struct Trial {
    double seconds;
    double log_determinant;
  };

  Trial factor(Index n, const DensePlan& plan) const {
    const DefaultExecution exec;
    DenseMatrix<double> a(Distribution(ProcessGrid(world_, plan.grid), n, n, {plan.block}),
                          Uninitialized{});
    generate<double>(exec, kind_, a);
    FactorOptions options;
    options.pipeline = plan.pipeline;
    options.panel = plan.panel;
    options.kernels = plan.kernels;
    world_.barrier();
    const double start = wall_time();
    const auto factors = Factor<double>::of(exec, kind_, std::move(a), options);
    return {world_.max(wall_time() - start), factors.log_determinant()};
  }

  /// Grows the matrix while there is time to factor it some thirty times, and memory for any plan.
  void choose_order() {
    constexpr double growth = 1.4;
    const double bytes = world_.size() * free_memory_per_rank(world_);
    const double largest =
        smaller(std::sqrt(bytes / (4 * sizeof(double))), 32768 * std::sqrt(world_.size()));
    for (order_ = 256;; order_ = static_cast<Index>(smaller(growth * double(order_), largest))) {
      best_ = plan_for(world_, on_device, {kind_, order_}, world_.size(),
                       {{}, 0, Pipeline::automatic, PanelStrategy::device});
      if (order_ == 256) factor(order_, best_);  // which loads the kernels
      const Trial trial = factor(order_, best_);
      best_seconds_ = trial.seconds;
      log_determinant_ = trial.log_determinant;
      if (double(order_ + 1) > largest ||
          30 * std::pow(growth, 3) * best_seconds_ > deadline_.seconds_left()) {
        break;
      }
    }
    if (has_time()) best_seconds_ = smaller(best_seconds_, factor(order_, best_).seconds);
    small_seconds_ = factor(order_ / 4, best_).seconds;
    describe(trials_.emplace_back(), best_, best_seconds_);
  }

  bool has_time() const { return deadline_.seconds_left() > 2 * best_seconds_; }

  template <class Value>
  void challenge(Value DensePlan::*setting, std::initializer_list<Value> values) {
    const Value before = best_.*setting;
    for (const Value value : values) {
      DensePlan plan = best_;
      plan.*setting = value;
      const double seconds = value == before ? infinity : seconds_of(plan);
      if (seconds > winning_margin * best_seconds_) continue;
      best_ = plan;
      best_seconds_ = seconds;
    }
  }

  /// Infinite for a plan that is hopeless or wrong, or that there is no time for.
  double seconds_of(const DensePlan& plan) {
    if (!has_time()) return infinity;
    // A sixty-fourth of the work loads the plan's kernels, and foretells its time.
    factor(order_ / 4, plan);
    const double slowdown = factor(order_ / 4, plan).seconds / small_seconds_;
    if (slowdown > 3 || slowdown * best_seconds_ > deadline_.seconds_left()) return infinity;
    Trial trial = factor(order_, plan);
    if (trial.seconds < 1.15 * best_seconds_ && has_time()) {
      trial.seconds = smaller(trial.seconds, factor(order_, plan).seconds);
    }
    const bool right = std::fabs(trial.log_determinant - log_determinant_) < 1e-6 * double(order_);
    describe(trials_.emplace_back(), plan, right ? trial.seconds : NAN);
    return right ? trial.seconds : infinity;
  }

  void describe(Report& report, const DensePlan& plan, double seconds) const {
    report.add("block", plan.block)
        .add(pipeline_setting, plan.pipeline)
        .add(panel_setting, plan.panel)
        .add(kernels_setting, plan.kernels)
        .add("gflops", 1e-9 * DenseJob{kind_, order_}.flops(0) / seconds);
  }

  Communicator world_;
  Factorization kind_;
  Deadline deadline_;
  Index order_ = 0;
  DensePlan best_;
  double best_seconds_ = 0;
  /// Of the untuned plan, at a quarter of the order.
  double small_seconds_ = 0;
  double log_determinant_ = 0;
  std::vector<Report> trials_;
};

}  // namespace

DenseTuning tune_dense(const Communicator& world, Factorization kind, const Deadline& deadline,
                       Report& best, std::vector<Report>& trials) {
  return DenseSearch(world, kind, deadline).run(best, trials);
}

}  // namespace lytikos::drivers
