#include <algorithm>
#include <cmath>

#include <lytikos/comm/machine_file.hpp>

namespace lytikos {

double Machine::message_seconds(double bytes) const {
  if (!staged) return network.seconds(bytes);
  const double piece = std::min(bytes, static_cast<double>(TransportOptions{}.piece_bytes));
  return 2 * bus.seconds(piece) + network.seconds(piece) +
         (bytes - piece) / std::min(bus.bandwidth, network.bandwidth);
}

double ring_length(int ranks, double pieces) { return pieces + ranks - 2; }
double tree_length(int ranks, double pieces) { return pieces * std::ceil(std::log2(ranks)); }

double Machine::broadcast_seconds(int ranks, double bytes) const {
  if (ranks == 1 || bytes <= 0) return 0;
  const double pieces = std::ceil(bytes / static_cast<double>(TransportOptions{}.piece_bytes));
  const double passed_on =
      std::min(ring_length(ranks, pieces), tree_length(ranks, pieces)) - pieces;
  return message_seconds(bytes) + passed_on * network.seconds(bytes / pieces);
}

double Machine::reduction_seconds(int ranks, double bytes) const {
  return std::ceil(std::log2(ranks)) * network.seconds(bytes);
}

Machine Cluster::for_ranks(int ranks) const {
  Machine shared = machine;
  double& bandwidth = shared.processor.memory_bandwidth;
  bandwidth = std::min(bandwidth, node_bandwidth / std::min(ranks, ranks_per_node));
  if (ranks > ranks_per_node) shared.network = between_nodes;
  return shared;
}

double Cluster::memory_of_one_among(int ranks) const {
  // A GPU cannot borrow the memory of an idle one.
  const bool device = machine.processor.asynchronous;
  return node_memory / (device ? ranks_per_node : std::min(ranks, ranks_per_node));
}

Machine typical_machine(bool device) {
  constexpr Processor core{45e9, 12, 15e9, 1e-6, false};
  constexpr Processor gpu{40e12, 100, 2e12, 6e-6, true};
  constexpr Link between_cores{1.5e-6, 6e9}, between_gpus{5e-6, 25e9}, bus{10e-6, 25e9};
  return {device ? gpu : core, device ? between_gpus : between_cores, bus, false};
}

Machine typical_machine(const Communicator& comm, bool device) {
  Machine machine = typical_machine(device);
  machine.staged = comm.path(device).path == Path::staged;
  return machine;
}

Machine machine_of(const Communicator& comm, bool device) {
  const MachineFile& file = *comm.options().machine;
  const Machine typical = typical_machine(comm, device);
  if (!file.cluster || !file.suits(device)) return typical;
  Machine machine = file.cluster->for_ranks(comm.size());
  machine.staged = typical.staged;
  return machine;
}

Tuning tuning_of(const Communicator& comm, bool device) {
  const MachineFile& file = *comm.options().machine;
  return file.suits(device) ? file.tuning : Tuning{};
}

}  // namespace lytikos
