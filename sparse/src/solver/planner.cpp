// Prices each way to solve a frequency on the ranks' machine, and takes the quickest that fits.
#include <lytikos/core/message.hpp>
#include <lytikos/sparse/cost.hpp>

#include "sparse/src/direct/front_tables.hpp"
#include "sparse/src/grid/slot_layout.hpp"
#include "sparse/src/grid/symbolic_analysis.hpp"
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

/// The most that falls to any rank.
struct DirectLoad {
  explicit DirectLoad(const WaveTask& task) {
    const Extents grid = task.medium.grid();
    FrontBlocking blocking(task.device, task.threads);
    SymbolicAnalysis factoring(grid, blocking);
    blocking.batch_pivots = blocking.solving_batch_pivots;
    SymbolicAnalysis solving(grid, blocking);
    for (int rank = 0; rank < task.ranks; ++rank) {
      const Branch branch(grid, rank, task.ranks);
      cover(factoring.of(branch.own), solving.of(branch.own), grid, branch);
    }
    if (task.ranks > 1)
      table_bytes += 3 * 16 * smaller<double>(entries_in_flight(task.device), update_entries);
  }

  double products = 0, factor_entries = 0, update_entries = 0, vector_rows = 0, table_bytes = 0;
  /// On a device.
  double factoring_launches = 0, solving_launches = 0;

 private:
  void cover(const SymbolicAnalysis::Tally& own, const SymbolicAnalysis::Tally& solving,
             const Extents& grid, const Branch& branch) {
    factoring_launches = larger(factoring_launches, 5 * own.panels + 5 * own.steps);
    solving_launches = larger(solving_launches, 4 * solving.panels + 9 * solving.steps);
    double work = own.products, kept = own.factor_entries, updates = own.peak.updates;
    double of_child = updates, rows = solving.peak.vectors + branch.own.size();
    for (auto front = branch.shared.rbegin(); front != branch.shared.rend(); ++front) {
      const SharedFrontLoad load(front->separator.size(), front->box.boundary_size(grid),
                                 front->ranks.size(), of_child);
      work += load.products;
      kept += load.factor_entries;
      updates = larger(updates, load.peak_updates);
      of_child = load.update;
      rows += load.vectors;
    }
    products = larger(products, work);
    factor_entries = larger(factor_entries, kept);
    update_entries = larger(update_entries, updates);
    vector_rows = larger(vector_rows, rows);
    table_bytes =
        larger(table_bytes,
               2 * (own.fronts * sizeof(Front) + own.rows * (sizeof(GridNode) + sizeof(int))) +
                   branch.own.size() * sizeof(Pivot<Kokkos::complex<double>>));
  }
};

WavePlan direct_plan(const WaveTask& task, const DirectLoad& load, bool mixed, Index block) {
  const double outer = task.single ? 8 : 16, inner = mixed ? 8 : outer,
               nodes = nodes_of_busiest(task);
  const double travelling = task.ranks > 1 ? nodes : 0;
  // With cells, each pivot brings the weights around it.
  const double cells = task.medium.has_cells(), numbers = 1 + 8 * cells;
  const double factoring =
      inner * (load.vector_rows + (numbers - 1) * nodes + numbers * travelling) +
      larger(inner * load.update_entries, outer * numbers * nodes);
  const double solving =
      block * (inner * (load.vector_rows + travelling) + outer * (task.vectors + 1) * nodes) +
      outer * (2 * direct_restart + 1) * nodes;
  WavePlan plan{/*direct=*/true, mixed, block};
  plan.bytes = inner * load.factor_entries + load.table_bytes + ((2 + cells) * outer + 4) * nodes +
               larger(factoring, solving);

  // The fronts' products run as GEMMs of this width do, and the rest is bound by memory.
  constexpr double usual_width = 64, passes_in_setup = 7.5, bytes_for_a_node = 225;
  const Machine machine = machine_for(task);
  const double product = inner / 2 / machine.processor.gemm_rate_at(usual_width),
               byte = 1 / machine.processor.memory_bandwidth;
  const double launch = task.device ? machine.processor.launch_latency : 0;
  const double waits =
      100 * (machine.processor.launch_latency + machine.reduction_seconds(task.ranks, outer)) +
      load.solving_launches * launch / block;
  // Boxes that resonate cost a single factor its digits, and a 2D grid has far more of them.
  const double passes = !mixed ? 1 : task.medium.planar ? 8 : 2.3;
  plan.setup_seconds = load.products * product +
                       passes_in_setup * load.factor_entries * inner * byte + 4e-7 * nodes +
                       load.factoring_launches * launch;
  plan.seconds_per_shot = passes * (2 * load.factor_entries * product * (1 + 8.0 / block) +
                                    nodes * bytes_for_a_node * byte + waits);
  return plan;
}

}  // namespace

HelmholtzJob job_for(const WaveTask& task, StrategyChoice choice, int restart) {
  if (choice.method == Method::direct) choice = {Method::bicgstab};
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
  const bool must_factor = choice.method == Method::direct;
  require(!must_factor || !choice.preconditioner, "the direct method takes no preconditioner");
  require(Range{1, widest_block + 1}.contains(choice.block.value_or(1)),
          "a block has from 1 to 64 shots");
  require(!choice.mixed || choice.method.value_or(Method::direct) == Method::direct,
          the_setting("precision") + " goes with " + the_setting("method=direct") + " or " +
              the_setting("method=auto"));
  const IterativePlan iterative =
      iterative_plan(task, must_factor ? StrategyChoice{Method::bicgstab} : choice);
  WavePlan best = iterative;
  if (!must_factor && (choice.method || choice.preconditioner || !task.may_factor)) return best;

  // A rank numbers its nodes in 32 bits, long before which the fronts would fill any memory.
  const double memory = choice.memory.value_or(infinity);
  const DirectLoad load(task);
  const bool numbered = nodes_of_busiest(task) < 1e9;
  const Index usual = smaller<Index>(task.shots, task.medium.planar && !task.device ? 16 : 32);
  double least = infinity;
  std::optional<WavePlan> safest;
  for (const bool mixed : {false, true}) {
    if (task.single ? mixed : choice.mixed.value_or(mixed) != mixed) continue;
    WavePlan plan =
        direct_plan(task, load, mixed, choice.block ? smaller(*choice.block, task.shots) : usual);
    while (plan.bytes > memory && plan.block > 1 && !choice.block)
      plan = direct_plan(task, load, mixed, plan.block / 2);
    least = smaller(least, plan.bytes);
    if (plan.bytes > memory || !numbered) continue;
    // In 2D the passes of a single factor grow with the grid, and cost more than it saves.
    if (safest && task.medium.planar) continue;
    plan.may_turn_to_double = safest.has_value();
    if (!safest) safest = plan;
    if ((must_factor && !best.direct) || plan.seconds(task.shots) < best.seconds(task.shots))
      best = plan;
  }
  if (must_factor && !best.direct) {
    throw OutOfMemory("the direct method needs " + format_bytes(least) + " on each of " +
                      std::to_string(task.ranks) + (task.ranks == 1 ? " rank" : " ranks") +
                      ", where " + format_bytes(memory) +
                      " are available; the iterative method bicgstab needs " +
                      format_bytes(iterative.bytes));
  }
  if (best.direct || !safest) return best;
  // A solve turns to the factor once it has overrun its plan and cost as much as the factor would.
  const double steps_for_factor = safest->seconds(1) / iterative.seconds_per_shot * iterative.steps;
  best.iterations_before_factor = std::llround(std::clamp(
      larger(3 * iterative.steps, steps_for_factor), 100.0, 0.75 * KrylovOptions().max_iterations));
  best.has_room_only_for_mixed = safest->mixed;
  return best;
}

}  // namespace lytikos
