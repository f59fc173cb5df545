#include "drivers/helmholtz/placement.hpp"

#include "drivers/frame/memory_check.hpp"
#include "drivers/helmholtz/choices.hpp"

namespace lytikos::drivers {
namespace {

MemoryNeed memory_need(const HelmholtzRun& run, const HelmholtzJob& job, const Slabs& slabs) {
  const double bytes = job.stored_bytes(slabs.planes().size(), run.on_device);
  MemoryNeed need = run.on_device ? MemoryNeed{0, bytes} : MemoryNeed{bytes, 0};
  const WaveModel& model = run.model.waves;
  const Extents& own = model.shape().nodes;
  const double own_plane = (job.single ? 8.0 : 16.0) * own[1] * own[2];
  double field = own_plane * model.planes_owned(run.largest_at, slabs).size();
  if (run.model.files)
    need.host += run.model.files->bytes_of(model.planes_read(run.largest_at, slabs));
  if (model.is_regridded_at(run.largest_at)) {
    need.host += (job.has_density ? 24.0 : 16.0) * slabs.local_size();
    field += own_plane * (slabs.planes().size() + 8);
  }
  // On a host, the field takes the place of the method's vectors.
  const double freed = run.on_device ? 0 : 2 * job.plane_bytes() * slabs.planes().size();
  if (run.keeps_fields || run.plots) need.host += std::max(0.0, field - freed);
  return need;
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
  if (options.text("weights") == "auto") run.options.weights = timed_weights(world, run);
  else if (options.given("weights")) run.options.weights = options.reals("weights");

  const Slabs slabs(world, grid, run.options.weights);
  if (run.options.choice.method == Method::direct) return;  // whose plan knows its memory
  require_memory(world, memory_need(run, run.job, slabs));
  if (run.options.choice.method || options.given(restart_setting.name)) return;
  // The solver may end up with GMRES.
  HelmholtzJob last_resort = run.job;
  last_resort.method = Method::gmres;
  while (last_resort.restart > 1 && !has_memory_for(world, memory_need(run, last_resort, slabs)))
    last_resort.restart /= 2;
  run.options.krylov.restart = last_resort.restart;
}

}  // namespace

void place_run(const Communicator& world, const Options& options, HelmholtzRun& run) {
  try {
    place_within_memory(world, options, run);
  } catch (const OutOfMemory& error) {
    throw OutOfMemory(error.what() +
                      why_so_large(run.model.waves, run.model.source, run.largest_at));
  }
}

}  // namespace lytikos::drivers
