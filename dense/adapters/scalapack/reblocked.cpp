#include "dense/adapters/scalapack/reblocked.hpp"

#include <lytikos/core/compat/device.hpp>

#include "dense/adapters/scalapack/tally.hpp"

namespace lytikos::scalapack {
namespace {

constexpr bool on_device = is_device<DefaultExecution>;

/// Collective.
bool has_room_for(const Communicator& comm, double bytes) {
  if (bytes < 1e7) return true;
  const double needed = comm.node().sum(bytes);
  const bool own_memory = on_device && !device_shares_host_memory();
  return !comm.any(own_memory ? 1.1 * bytes > free_device_memory().value_or(0)
                              : 1.1 * needed > free_host_memory());
}

}  // namespace

Index working_block(const Distribution& layout, const DenseJob& job, bool is_copied) {
  const Communicator& comm = layout.grid().all();
  const GridShape shape = layout.grid().shape();
  const auto plan_with = [&](Index block) {
    return plan_for(comm, on_device, job, comm.size(),
                    {shape, block, Pipeline::automatic, PanelStrategy::device});
  };
  const DensePlan given = plan_with(layout.rows().block), best = plan_with(0);
  if (best.block <= given.block || job.n <= given.block) return given.block;

  const auto fullest = [&](Index size, int ranks) {
    return static_cast<double>(BlockCyclic{size, best.block, ranks}.local_size());
  };
  const double bytes = job.scalar_bytes() * fullest(layout.rows().size, shape.rows) *
                       fullest(layout.columns().size, shape.columns);
  if (comm.size() > 1 && !is_copied) {
    // Each way the entries are packed, sent and unpacked. The system hands out new pages slowly.
    constexpr double new_bytes_per_second = 1e9;
    const Machine machine = machine_of(comm, on_device);
    const double copies = 2 * machine.message_seconds(bytes * (1 - 1.0 / comm.size())) +
                          6 * bytes / machine.processor.memory_bandwidth +
                          bytes / new_bytes_per_second;
    const double gain = predict_seconds(machine, job, given) - predict_seconds(machine, job, best);
    // The gain is a small difference of two rough figures, so it must be clear.
    if ((gain <= 2 * copies && !on_device) ||
        !has_room_for(comm, bytes + 3 * workspace_bytes(job, best)))
      return given.block;
  }
  ++tally.reblocked;
  return best.block;
}

}  // namespace lytikos::scalapack
