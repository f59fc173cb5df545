#include "sparse/src/direct/forecast.hpp"

#include <cmath>

#include <lytikos/comm/machine.hpp>

namespace lytikos {

DirectForecast forecast_of(const Communicator& comm, const Analysis& analysis,
                           const FactorSetting& setting) {
  const AssemblyTree& tree = analysis.branch.tree;
  const FrontSchedule schedule(tree.fronts,
                               FrontBlocking(setting.device, setting.threads, setting.compresses));
  // For one side, on this rank.
  double products = schedule.factoring.empty() ? 0 : schedule.factoring.back().products_so_far;
  double entries = schedule.factor_entries + expected_compression * schedule.compressed_entries,
         updates = schedule.stack_size.updates, of_child = updates;
  double vectors = schedule.stack_size.vectors + 3.0 * schedule.pivots();
  for (auto front = tree.shared.rbegin(); front != tree.shared.rend(); ++front) {
    const SharedFrontLoad load(front->pivots, front->in_parent.size(), front->ranks, of_child);
    products += load.products;
    entries += load.factor_entries;
    updates = larger(updates, load.peak_updates);
    of_child = load.update;
    vectors += load.vectors;
  }
  if (!tree.shared.empty())
    updates += 2 * smaller<double>(entries_in_flight(setting.device), updates);

  const double sides = analysis.symmetry.sides, parts = setting.complex ? 2 : 1;
  const double scalar = parts * (setting.single ? 4 : 8),
               flops = 2 * parts * parts * sides * products;
  const double routed = sides / 2 * comm.sum(setting.entries) / comm.size();
  const double tables = 4.0 * tree.places.size() + sizeof(Front) * tree.fronts.size() +
                        (4 * scalar + 48) * schedule.pivots() + (16 + 2 * scalar) * routed;
  DirectForecast forecast{analysis.ordering, comm.sum(sides * entries), comm.sum(flops)};
  const double bytes = scalar * (sides * (entries + updates) + vectors) + tables;
  forecast.memory = setting.device ? MemoryNeed{tables, bytes} : MemoryNeed{bytes + 8 * routed};

  // The products run as GEMMs of this width do, and the rest is bound by memory.
  constexpr double usual_width = 64, passes = 12;
  const Processor processor = machine_of(comm, setting.device).processor;
  const double pass = scalar * sides * entries / processor.memory_bandwidth;
  const double launches = 10 * processor.launch_latency * schedule.solving.size();
  forecast.factor_seconds = comm.max(
      flops * scalar / parts / 8 / processor.gemm_rate_at(usual_width) + passes * pass + launches);
  forecast.solve_seconds = comm.max(3 * (2 / sides * pass + launches));
  return forecast;
}

}  // namespace lytikos
