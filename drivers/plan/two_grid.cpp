#include "drivers/plan/two_grid.hpp"

#include <lytikos/sparse/strategy.hpp>

namespace lytikos::drivers {

CostFormula two_grid_formula(Index shots, bool single, const std::optional<Cluster>& cluster) {
  return [=, &cluster](const Machine& machine, Index n, int ranks) -> Forecast {
    constexpr Index layer = 10;
    Medium cube{{n, n, n}};
    cube.layer = {layer, layer, layer};
    WaveTask task{cube, {1, 3, 0}, /*contrast=*/1, /*frequency=*/1 / 6.0, shots, single};
    task.ranks = static_cast<int>(smaller<Index>(ranks, n));
    task.device = machine.processor.asynchronous;
    task.machine = machine;
    StrategyChoice choice{Method::cocg, Preconditioning::two_grid};
    choice.memory = cluster->memory_of_one_among(ranks);
    WavePlan plan;
    try {
      plan = plan_waves(task, choice);
    } catch (const OutOfMemory&) {
      plan = plan_waves(task, {choice.method, choice.preconditioner, {}, /*block=*/1});
    }
    const auto seconds_on = [=](const Machine& other) {
      WaveTask moved = task;
      moved.machine = other;
      return plan_waves(moved, {choice.method,
                                choice.preconditioner,
                                {},
                                plan.block,
                                /*memory=*/{},
                                plan.coarse_compression})
          .seconds(shots);
    };
    return {plan.seconds(shots), plan.bytes, seconds_on, [=](Report& report) {
              report.add("setup_seconds", plan.setup_seconds)
                  .add("seconds_per_shot", plan.seconds_per_shot)
                  .add("block", plan.block)
                  .add("compression", plan.coarse_compression);
            }};
  };
}

}  // namespace lytikos::drivers
