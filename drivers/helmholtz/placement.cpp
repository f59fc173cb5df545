#include "drivers/helmholtz/placement.hpp"

#include "drivers/frame/memory_check.hpp"
#include "drivers/frame/program.hpp"

namespace lytikos::drivers {
namespace {

MemoryNeed solver_need(const HelmholtzRun& run, double planes) {
  const double bytes = run.job.stored_bytes(planes, run.on_device);
  return run.on_device ? MemoryNeed{0, bytes} : MemoryNeed{bytes, 0};
}

std::vector<double> timed_weights(const Communicator& world, const HelmholtzRun& run) {
  // The rest is for the model's speeds, the field on its way out, and MPI.
  constexpr double usable_on_device = 0.95, usable_on_host = 0.85;
  const Communicator alike = world.node().split(run.on_device, 0);
  if (run.on_device) {
    return balance_slabs(DefaultExecution(), world, run.job,
                         usable_on_device * free_memory_per_rank(alike));
  }
  return balance_slabs(HostExecution(), world, run.job,
                       usable_on_host * free_host_memory() / alike.size());
}

void place_within_memory(const Communicator& world, const Options& options, HelmholtzRun& run) {
  // Devices are dealt out from a node's first rank on, so its last ranks take the CPUs.
  const Communicator node = world.node();
  const Index cpu_ranks = options.integer("cpu-ranks", 0);
  run.on_device = is_device<DefaultExecution> && node.rank() < node.size() - cpu_ranks;

  const Extents& grid = run.job.grid;
  if (run.job.plane_bytes() * grid[0] > 0x1p56) {  // too large even to be cut
    require_memory(world, {run.job.stored_bytes(1.0 * grid[0] / world.size(), run.on_device), 0});
  }
  if (options.text("weights") == "auto") run.weights = timed_weights(world, run);
  else if (options.given("weights")) run.weights = options.reals("weights");

  const Medium medium = run.model.medium(run.experiment.frequencies().front());
  const Slabs slabs(world, grid, run.weights);
  MemoryNeed need = solver_need(run, slabs.planes().size());
  need.host += run.model.bytes_to_load(medium.planes_read(slabs));
  // On a host, the field takes the place of b.
  if (run.on_device && (run.keeps_fields || run.plots)) {
    need.host += run.job.plane_bytes() * medium.planes_owned(slabs).size();
  }
  require_memory(world, need);
}

}  // namespace

void place_run(const Communicator& world, const Options& options, HelmholtzRun& run) {
  const double lowest = run.experiment.frequencies().front();
  try {
    place_within_memory(world, options, run);
  } catch (const OutOfMemory& error) {
    const std::string cause = run.model.explain_layer(lowest);
    throw OutOfMemory(error.what() + (cause.empty() ? "" : "; " + cause));
  }
  // No rock is twenty times as fast as water, so one cell may hold a marker for missing data.
  const SpeedSurvey& speeds = run.model.speeds();
  const std::string cause =
      speeds.fastest > 20 * speeds.slowest ? run.model.explain_layer(lowest) : "";
  if (!cause.empty()) warn(world, cause);
}

}  // namespace lytikos::drivers
