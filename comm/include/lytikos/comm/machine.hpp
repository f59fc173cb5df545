// The figures from which cost formulas predict times, in seconds, bytes and flops.
#pragma once

#include <lytikos/comm/communicator.hpp>
#include <lytikos/core/tuning.hpp>

namespace lytikos {

struct Link {
  double latency;
  double bandwidth;

  double seconds(double bytes) const { return latency + bytes / bandwidth; }
};

/// What one rank computes on.
struct Processor {
  /// The rate that real double GEMM approaches as its inner dimension grows.
  double gemm_rate;
  /// The inner dimension at which GEMM runs at half that rate.
  double half_rate_width;
  double memory_bandwidth;
  /// What a kernel takes that has next to nothing to do.
  double launch_latency;
  /// Whether the host is free while kernels run, so that two of them and MPI can overlap.
  bool asynchronous;

  double gemm_rate_at(double width) const { return gemm_rate * width / (width + half_rate_width); }
};

struct Machine {
  Processor processor;
  Link network;
  /// Between a device and its host.
  Link bus;
  bool staged;

  /// One message between the memories of two ranks. Its pieces overlap the three staged legs.
  double message_seconds(double bytes) const;
  /// A broadcast among `ranks`, until the last has it, by the quicker route.
  double broadcast_seconds(int ranks, double bytes) const;
  /// A short sum or pivot search among `ranks`, from host to host.
  double reduction_seconds(int ranks, double bytes) const;
};

/// Many nodes alike, for which a Machine is what one rank sees of them.
struct Cluster {
  /// For one rank that has its node to itself; `network` leads to the other ranks of the node.
  Machine machine;
  int ranks_per_node;
  /// The bytes, and the bandwidth, that the ranks of a node have together where they compute.
  double node_memory;
  double node_bandwidth;
  /// One rank's share of the way to other nodes.
  Link between_nodes;

  Machine for_ranks(int ranks) const;
  double memory_of_one_among(int ranks) const;
};

/// The pieces that pass a rank's link, one after another, until a broadcast is complete.
double ring_length(int ranks, double pieces);
double tree_length(int ranks, double pieces);

/// Round figures for a server core, or a data-centre GPU, of the last years. Defaults depend on
/// their ratios alone, which vary little.
Machine typical_machine(bool device);
/// The same, with the path that the messages of `comm` take.
Machine typical_machine(const Communicator& comm, bool device);

/// The figures of the machine file of `comm` if it is for that kind of processor, else typical
/// ones.
Machine machine_of(const Communicator& comm, bool device);
/// Its tuned settings in the same way.
Tuning tuning_of(const Communicator& comm, bool device);

}  // namespace lytikos
