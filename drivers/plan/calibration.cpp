#include "drivers/plan/calibration.hpp"

#include <algorithm>

#include <lytikos/comm/transport.hpp>
#include <lytikos/core/compat/device.hpp>
#include <lytikos/dense/gemm.hpp>
#include <lytikos/dense/matrix.hpp>
#include <lytikos/sparse/cost.hpp>

#include "comm/internal/cores.hpp"
#include "drivers/frame/interleaved_timing.hpp"
#include "drivers/frame/program.hpp"

namespace lytikos::drivers {
namespace {

using Calibrated = DefaultExecution;
constexpr bool on_device = is_device<Calibrated>;
constexpr Index probe_bytes = 16 << 20;

/// Two products of an update's shape give the two figures of rate(k) = R k / (k + h).
void measure_gemm(const Communicator& world, double effort, Processor& processor) {
  const Calibrated exec;
  const Index largest = on_device ? 8192 : static_cast<Index>(2304 * std::sqrt(effort));
  const Index narrow = on_device ? 256 : 64, wide = 4 * narrow;
  const DenseMatrix<double> storage(ProcessGrid(world.split(world.rank(), 0)), largest + wide,
                                    largest + wide);
  const Tile<double> a = storage.tile();
  Index n = on_device ? largest / 8 : largest;
  const auto product = [&](Index width) {
    return [&, inner = Range{0, width}] {
      const Range outer{wide, wide + n};
      gemm(exec, Op::plain, Op::plain, -1, a.at(outer, inner), a.at(inner, outer), 1,
           a.at(outer, outer));
      exec.fence();
    };
  };
  // A slow device is busy with less, and would take minutes over the largest.
  while (n < largest && time_interleaved(world, {product(wide)}, 0).front() < 0.05 * effort) n *= 2;
  const auto seconds = time_interleaved(world, {product(narrow), product(wide)}, effort);
  const double for_each_k =
      std::max(seconds[1] - seconds[0], seconds[1] / 10) / double(wide - narrow);
  processor.gemm_rate = 2 * double(n) * double(n) / for_each_k;
  processor.half_rate_width = std::max(seconds[1] / for_each_k - double(wide), 1.0);
}

/// From the times of a short transfer and a long one.
Link measure_link(const Communicator& comm,
                  const std::function<void(Index bytes)>& there_and_back) {
  const auto seconds = time_interleaved(
      comm, {[&] { there_and_back(8); }, [&] { there_and_back(probe_bytes); }}, 0.2);
  return {seconds[0] / 2, 2 * probe_bytes / seconds[1]};
}

/// Between the host memories of rank 0 and another.
Link measure_messages(const Communicator& world, int other) {
  const bool first = world.rank() == 0, takes_part = first || world.rank() == other;
  const Communicator pair = world.split(takes_part ? 0 : 1, world.rank());
  Link link{};
  if (takes_part) {
    Transport<HostExecution> transport(pair);
    std::vector<char> message(probe_bytes);
    link = measure_link(pair, [&](Index bytes) {
      for (const int root : {0, 1})
        transport.broadcast({}, pair, {message.data(), bytes}, root).wait();
    });
  }
  sleep_until_all_come(world.native());
  world.broadcast(&link, sizeof link, 0);
  return link;
}

void measure_device(const Communicator& world, Machine& machine) {
  const Calibrated exec;
  Array<char, Calibrated> there;
  Array<char, StagingMemory<Calibrated>> here;
  world.collectively([&] {
    there = allocate<char, Calibrated>("lytikos::probe", probe_bytes);
    here = allocate<char, StagingMemory<Calibrated>>("lytikos::probe", probe_bytes);
  });
  machine.bus = measure_link(world, [&](Index bytes) {
    upload(exec, there.data(), here.data(), bytes);
    download(exec, here.data(), there.data(), bytes);
  });
}

/// Of the slowest rank, with a slab far larger than its caches.
double bandwidth_of_steps(const Communicator& comm, bool multigrid, double effort) {
  const auto measure = [&](double full_side) {
    const auto side = static_cast<Index>(full_side * std::cbrt(effort));
    const HelmholtzJob job{{side, side, side}, Method::cocg, multigrid};
    return -comm.max(-measure_bandwidth(Calibrated(), comm, job, side, 0.5 * effort));
  };
  const double bandwidth = measure(144);
  return on_device && bandwidth > 50e9 ? measure(280) : bandwidth;  // a quick one needs more work
}

}  // namespace

MachineFile calibrate(const Communicator& world, double effort) {
  const Communicator node = world.node();
  Machine machine = typical_machine(world, on_device);
  const Link typical_network = machine.network;
  measure_gemm(world, effort, machine.processor);
  if (on_device) measure_device(world, machine);

  const double together = bandwidth_of_steps(world, false, effort);
  const double with_multigrid = bandwidth_of_steps(world, true, effort);
  const Communicator alone = world.split(world.rank(), 0);
  double by_itself = together;
  if (world.size() > 1 && world.rank() == 0) by_itself = bandwidth_of_steps(alone, false, effort);
  sleep_until_all_come(world.native());
  machine.processor.memory_bandwidth = std::max(by_itself, together);

  // The first of the ranks that share rank 0's node, and of those that do not.
  const bool near = node.min(world.rank()) == 0;
  const Index neighbour = world.min(near && world.rank() > 0 ? world.rank() : world.size());
  const Index stranger = world.min(near ? world.size() : world.rank());
  if (neighbour < world.size()) machine.network = measure_messages(world, int(neighbour));
  const Link between_nodes =
      stranger < world.size() ? measure_messages(world, int(stranger)) : typical_network;

  // A run may leave part of the node idle. That part is taken to add its share of the bandwidth.
  const int room = on_device ? visible_device_count() : share_of_cores(world) / threads_in_use();
  const int ranks_per_node = std::max(node.size(), room);
  const double memory =
      on_device ? free_device_memory().value_or(0) * ranks_per_node : free_host_memory();
  Cluster cluster{machine, ranks_per_node, memory, together * ranks_per_node, between_nodes};
  world.broadcast(&cluster, sizeof cluster, 0);
  return {cluster, with_multigrid / together};
}

}  // namespace lytikos::drivers
