// Prices each way to solve a frequency on the ranks' machine, and takes the quickest that fits.
#include <lytikos/core/message.hpp>
#include <lytikos/sparse/cost.hpp>

#include "sparse/src/grid/grid_matrix.hpp"
#include "sparse/src/grid/slot_layout.hpp"
#include "sparse/src/preconditioners/two_grid.hpp"
#include "sparse/src/solver/factor_load.hpp"
#include "sparse/src/solver/strategies.hpp"

namespace lytikos {
namespace {

/// The typical figures are those of one core.
Machine machine_for(const WaveTask& task) {
  Machine typical = typical_machine(task.device);
  typical.processor.gemm_rate *= task.threads;
  typical.processor.memory_bandwidth *= task.threads;
  return task.machine.value_or(typical);
}

double nodes_of_busiest(const WaveTask& task) {
  const Extents grid = task.medium.grid();
  return 1.0 * divide_up(grid[0], task.ranks) * grid[1] * grid[2];
}

struct IterativePlan : WavePlan {
  double steps;
};

IterativePlan iterative_plan(const WaveTask& task, const StrategyChoice& choice) {
  const HelmholtzJob job = job_for(task, choice, KrylovOptions().restart);
  const Index planes = divide_up(job.grid[0], task.ranks);
  const auto steps = static_cast<double>(job.typical_iterations());
  WavePlan plan;
  plan.block = smaller(choice.block.value_or(1), task.shots);
  plan.bytes = plan.block * (job.stored_bytes(planes, task.device) +
                             (task.vectors - 2) * planes * job.plane_bytes());
  plan.setup_seconds = 2e-7 * nodes_of_busiest(task);
  plan.seconds_per_shot =
      steps * job.step_seconds(machine_for(task), planes, task.ranks, task.multigrid_efficiency);
  return {plan, steps};
}

/// The tolerances at which refinement takes few passes, and the two-grid method no more steps.
constexpr double direct_compression = 1e-4, coarse_compression = 3e-4;
/// What COCG holds for each column of a block, besides the caller's vectors.
constexpr double vectors_of_block = 5.5;

/// Prices the plans that have a factor.
class FactorPlanner {
 public:
  FactorPlanner(const WaveTask& task, const StrategyChoice& choice)
      : task_(task),
        choice_(choice),
        machine_(machine_for(task)),
        memory_(choice.memory.value_or(infinity)),
        outer_(task.single ? 8 : 16),
        nodes_(nodes_of_busiest(task)) {}

  /// The least memory of any plan so far, whether it fits or not.
  double least_bytes = infinity;

  /// Returns the direct plans that fit, with the safest first.
  std::vector<WavePlan> direct_plans() {
    std::vector<WavePlan> plans;
    for (const double compression : compressions({0, direct_compression})) {
      const FactorLoad load(task_, task_.medium.grid(), machine_, compression > 0);
      for (const bool mixed : {false, true}) {
        if (task_.single ? mixed : choice_.mixed.value_or(mixed) != mixed) continue;
        // In 2D the passes of a single factor grow with the grid, and cost more than it saves.
        if (!plans.empty() && task_.medium.planar) continue;
        std::optional<WavePlan> plan =
            with_widest_block(load, task_.medium.planar && !task_.device ? 16 : 32,
                              [&](Index block) { return direct(load, mixed, compression, block); });
        if (!plan) continue;
        plan->may_turn_to_double = !plans.empty();
        plans.push_back(*plan);
      }
      if (!plans.empty()) break;
    }
    return plans;
  }

  std::optional<WavePlan> two_grid_plan() {
    const Medium& medium = task_.medium;
    const std::array<bool, 3> halved = halved_axes(medium, task_.speeds, task_.frequency);
    if (halved == std::array<bool, 3>{}) return {};
    // The model is halved, and the first cells of a matched layer.
    Extents coarse = medium.grid();
    for (int a = 0; a < 3; ++a) {
      const Index cells =
          medium.absorber == Absorber::pml ? medium.nodes[a] * medium.subdivision + 2 : coarse[a];
      coarse[a] -= halved[a] ? smaller(cells, coarse[a]) / 2 : 0;
    }
    // A host gains time by compression too.
    for (const double compression :
         compressions({task_.device ? 0 : coarse_compression, coarse_compression})) {
      const FactorLoad load(task_, coarse, machine_, compression > 0);
      const double coarse_nodes = 1.0 * divide_up(coarse[0], task_.ranks) * coarse[1] * coarse[2];
      if (const auto plan = with_widest_block(load, 16, [&](Index block) {
            return two_grid(load, coarse_nodes, compression, block);
          }))
        return plan;
    }
    return {};
  }

 private:
  /// The tolerances to try, in order. The fronts of a 2D grid are too small to gain.
  std::vector<double> compressions(std::vector<double> usual) const {
    if (choice_.compression || task_.medium.planar) return {choice_.compression.value_or(0)};
    return usual;
  }

  template <class PlanFor>
  std::optional<WavePlan> with_widest_block(const FactorLoad& load, Index usual,
                                            const PlanFor& plan_for) {
    WavePlan plan = plan_for(smaller(choice_.block.value_or(usual), task_.shots));
    while (plan.bytes > memory_ && plan.block > 1 && !choice_.block)
      plan = plan_for(plan.block / 2);
    least_bytes = smaller(least_bytes, plan.bytes);
    if (plan.bytes > memory_ || !load.is_numbered()) return {};
    return plan;
  }

  double seconds_to_move(double bytes_for_a_node) const {
    return nodes_ * bytes_for_a_node / machine_.processor.memory_bandwidth;
  }

  /// A factor that is out of date needs five iterations or more. It is kept while those cost less
  /// than a new one.
  Index lagged_iterations(const WavePlan& plan, double usual, double step_seconds) const {
    const double extra = plan.setup_seconds / task_.shots / step_seconds;
    return extra < 5 ? 0 : std::llround(smaller(usual + extra, 100.0));
  }

  WavePlan direct(const FactorLoad& load, bool mixed, double compression, Index block) const {
    // With cells, each pivot brings the weights around it.
    const double entry = mixed ? 8 : outer_, cells = task_.medium.has_cells(),
                 vector = outer_ * nodes_;
    const double solving = load.solving_bytes(entry, block) +
                           (block * (task_.vectors + 1) + 2 * direct_restart + 1) * vector;
    WavePlan plan{/*direct=*/true, mixed, block};
    plan.compression = compression;
    plan.bytes = load.kept_bytes(entry) + (2 + cells) * vector +
                 larger(load.factoring_bytes(entry, 1 + 8 * cells, outer_), solving);
    // Boxes that resonate cost a single factor its digits, and a 2D grid has far more of them.
    const double passes = compression > 0 ? 4 : !mixed ? 1 : task_.medium.planar ? 8 : 2.3;
    const double pass = load.pass_seconds(entry, block) + seconds_to_move(225);
    plan.setup_seconds = load.setup_seconds(entry);
    plan.seconds_per_shot = passes * pass;
    if (plan.bytes + block * vectors_of_block * vector <= memory_)
      plan.lagged_iterations = lagged_iterations(plan, passes, pass + seconds_to_move(20 * outer_));
    return plan;
  }

  WavePlan two_grid(const FactorLoad& load, double coarse_nodes, double compression,
                    Index block) const {
    constexpr double entry = 8, cycle_vectors = 5.5, bytes_of_cycle = 450;
    const bool is_gmres = choice_.method == Method::gmres;
    const double vectors = task_.vectors + vectors_of_block +
                           (is_gmres ? 2 * KrylovOptions().restart
                            : choice_.method.value_or(Method::cocg) == Method::cocg ? 0
                                                                                    : 3);
    // A solve that stalls, and must keep this preconditioner, ends as a short GMRES.
    const double for_stall = choice_.preconditioner && !choice_.method ? 2 * direct_restart : 0;
    const double solving = load.solving_bytes(entry, block) + block * entry * coarse_nodes +
                           (block * vectors + for_stall) * outer_ * nodes_;
    WavePlan plan{/*direct=*/false, /*mixed=*/false, block};
    plan.two_grid = true;
    plan.coarse_compression = compression;
    plan.bytes = load.kept_bytes(entry) + (3 * outer_ + cycle_vectors * entry) * nodes_ +
                 larger(load.factoring_bytes(entry, stencil_points, entry), solving);
    const double wavelengths = wavelengths_across(task_.medium, task_.speeds, task_.frequency);
    const double lack =
        larger(0.0, 6 - task_.speeds.points_per_wavelength(task_.medium, task_.frequency));
    const double steps = (11 + wavelengths / 15) * (1 + 1.4 * std::pow(lack, 1.5));
    const Extents grid = task_.medium.grid();
    const double halos =
        task_.ranks > 1 ? 16 * machine_.message_seconds(entry * grid[1] * grid[2]) : 0;
    const double step =
        load.pass_seconds(entry, block) + seconds_to_move(bytes_of_cycle + 20 * outer_) + halos +
        25 * (machine_.processor.launch_latency + machine_.reduction_seconds(task_.ranks, 40));
    plan.setup_seconds = load.setup_seconds(entry) + 2e-7 * nodes_ + 0.02;
    plan.seconds_per_shot = steps * step;
    plan.lagged_iterations = lagged_iterations(plan, steps, step);
    return plan;
  }

  const WaveTask& task_;
  const StrategyChoice& choice_;
  Machine machine_;
  /// The bytes that a rank may take, those of an entry of a vector, and the nodes of a rank.
  double memory_, outer_, nodes_;
};

void check_choice(const WaveTask& task, const StrategyChoice& choice) {
  require(choice.method != Method::direct || !choice.preconditioner,
          "the direct method takes no preconditioner");
  require(Range{1, widest_block + 1}.contains(choice.block.value_or(1)),
          "a block has from 1 to 64 shots");
  require(!choice.mixed || choice.method.value_or(Method::direct) == Method::direct,
          the_setting("precision") + " goes with " + the_setting("method=direct") + " or " +
              the_setting("method=auto"));
  require(choice.compression.value_or(0) >= 0 && choice.compression.value_or(0) < 1,
          "the compression's tolerance must be 0 or more, and below 1");
  if (choice.preconditioner != Preconditioning::two_grid) return;
  require(task.medium.has_cells() && task.medium.dispersion_correction,
          "the two-grid preconditioner needs the stencil of 27 points, with its correction of "
          "dispersion");
  require(halved_axes(task.medium, task.speeds, task.frequency) != std::array<bool, 3>{},
          "the two-grid preconditioner needs 5 points per wavelength, and this grid has " +
              two_digits(task.speeds.points_per_wavelength(task.medium, task.frequency)) +
              "; try " + the_setting("ppw=6"));
}

}  // namespace

HelmholtzJob job_for(const WaveTask& task, StrategyChoice choice, int restart) {
  if (choice.method == Method::direct || choice.preconditioner == Preconditioning::two_grid)
    choice = {Method::bicgstab};
  const Medium& medium = task.medium;
  const Strategy first =
      plan_strategies(medium, task.speeds, task.contrast, task.frequency, choice).front();
  const HelmholtzJob job{medium.grid(),
                         first.method,
                         first.preconditioner != Preconditioning::none,
                         task.single,
                         medium.spacing,
                         !medium.has_constant_couplings(),
                         static_cast<bool>(medium.density),
                         restart,
                         first.preconditioner == Preconditioning::separable,
                         wavelengths_across(medium, task.speeds, task.frequency),
                         task.contrast,
                         medium.has_cells()};
  if (job.plane_bytes() * job.grid[0] > 0x1p56) {  // too large even to be cut into slabs
    throw OutOfMemory("the problem is too large: it needs " +
                      format_bytes(job.stored_bytes(job.grid[0], false)) +
                      " in all, far more than is available");
  }
  return job;
}

WavePlan plan_waves(const WaveTask& task, const StrategyChoice& choice) {
  check_choice(task, choice);
  const bool wants_direct = choice.method == Method::direct,
             wants_two_grid = choice.preconditioner == Preconditioning::two_grid;
  const IterativePlan iterative = iterative_plan(
      task, wants_direct || wants_two_grid ? StrategyChoice{Method::bicgstab} : choice);
  if (!wants_direct && !wants_two_grid &&
      (choice.method || choice.preconditioner || !task.may_factor))
    return iterative;

  FactorPlanner planner(task, choice);
  const std::vector<WavePlan> direct =
      wants_two_grid ? std::vector<WavePlan>() : planner.direct_plans();
  std::vector<WavePlan> plans = direct;
  if (!wants_direct && !wants_two_grid) plans.insert(plans.begin(), iterative);
  if (const auto plan = wants_direct ? std::nullopt : planner.two_grid_plan())
    plans.push_back(*plan);
  if (plans.empty()) {
    throw OutOfMemory(
        (wants_direct ? "the direct method needs " : "the two-grid preconditioner needs ") +
        format_bytes(planner.least_bytes) + " on each of " + std::to_string(task.ranks) +
        (task.ranks == 1 ? " rank" : " ranks") + ", where " +
        format_bytes(choice.memory.value_or(infinity)) +
        " are available; the iterative method bicgstab needs " + format_bytes(iterative.bytes));
  }
  WavePlan best =
      *std::min_element(plans.begin(), plans.end(), [&](const WavePlan& a, const WavePlan& b) {
        return a.seconds(task.shots) < b.seconds(task.shots);
      });
  if (best.direct || direct.empty()) return best;
  // A solve turns to the factor once it has overrun its plan and cost as much as the factor would.
  const double steps_for_factor =
      direct[0].seconds(1) / iterative.seconds_per_shot * iterative.steps;
  best.iterations_before_factor = std::llround(std::clamp(
      larger(3 * iterative.steps, steps_for_factor), 100.0, 0.75 * KrylovOptions().max_iterations));
  best.has_room_only_for_mixed = direct[0].mixed;
  best.compression = direct[0].compression;
  best.fallback_bytes = direct[0].bytes;
  return best;
}

}  // namespace lytikos
