#include "sparse/src/solver/wave_memory.hpp"

#include <algorithm>

#include <lytikos/comm/memory_check.hpp>

namespace lytikos {
namespace {

MemoryNeed memory_need(const WaveModel& model, double frequency, const WavePlacement& placement,
                       const HelmholtzJob& job, const Slabs& slabs) {
  // The estimate of the error takes one more vector. Beside a device it needs the solution and its
  // defect on the host.
  const double estimate = model.gridding().accuracy ? job.plane_bytes() * slabs.planes().size() : 0;
  const double bytes = job.stored_bytes(slabs.planes().size(), placement.on_device) + estimate;
  MemoryNeed need = placement.on_device ? MemoryNeed{0, bytes} : MemoryNeed{bytes, 0};
  if (placement.on_device && estimate > 0) need.host += estimate + 16.0 * slabs.local_size();
  const double own_plane = 1.0 * model.shape().nodes[1] * model.shape().nodes[2];
  const double field_plane = (job.single ? 8 : 16) * own_plane;
  const double field = field_plane * model.planes_owned(frequency, slabs).size();
  need.host += model.bytes_per_node() * own_plane * model.planes_read(frequency, slabs).size();
  if (model.is_regridded_at(frequency)) {
    need.host += (job.has_density ? 24.0 : 16.0) * slabs.local_size();
  }
  // On a host, the field takes the place of the method's vectors.
  const double freed = placement.on_device ? 0 : 2 * job.plane_bytes() * slabs.planes().size();
  if (placement.keeps_fields) need.host += std::max(0.0, field - freed);
  return need;
}

}  // namespace

double frequency_of_largest_grid(const WaveModel& model, const std::vector<double>& frequencies) {
  const auto nodes_at = [&](double frequency) {
    const Extents grid = model.grid_at(frequency).grid();
    return 1.0 * grid[0] * grid[1] * grid[2];
  };
  require(!frequencies.empty(), "there must be a frequency");
  return *std::max_element(frequencies.begin(), frequencies.end(), [&](double one, double other) {
    return nodes_at(one) < nodes_at(other);
  });
}

int require_wave_memory(const WaveModel& model, double frequency, const WavePlacement& placement,
                        int restart) {
  const Communicator& comm = model.comm();
  HelmholtzJob job =
      job_for(task_for(model, frequency, placement.single), placement.choice, restart);
  const Slabs slabs(comm, job.grid, placement.weights);
  if (placement.choice.method == Method::direct) return restart;
  require_memory(comm, memory_need(model, frequency, placement, job, slabs));
  if (placement.choice.method) return restart;
  job.method = Method::gmres;
  while (job.restart > 1 &&
         !has_memory_for(comm, memory_need(model, frequency, placement, job, slabs)))
    job.restart /= 2;
  return job.restart;
}

}  // namespace lytikos
