// The hardware figures from which the cost models predict times. The units are seconds, bytes and
// floating-point operations.
#pragma once

#include <lytikos/comm/communicator.hpp>
#include <lytikos/core/tuning.hpp>

namespace lytikos {

/// A connection whose transfer time is a latency plus a term for the length.
struct Link {
  /// The time of an empty message, in seconds.
  double latency;
  /// The transfer rate, in bytes per second.
  double bandwidth;

  /// Returns the time that a message of `bytes` bytes takes.
  double seconds(double bytes) const { return latency + bytes / bandwidth; }
};

/// The CPU cores or the GPU that one rank computes on.
struct Processor {
  /// The flops per second that a real double-precision GEMM approaches as its inner dimension
  /// grows.
  double gemm_rate;
  /// The inner dimension at which GEMM runs at half of `gemm_rate`.
  double half_rate_width;
  /// The memory bandwidth, in bytes per second.
  double memory_bandwidth;
  /// The time of a kernel that does almost no work, in seconds.
  double launch_latency;
  /// Whether the host is free while kernels run, as with a GPU. Two kernels and MPI can then
  /// overlap.
  bool asynchronous;

  /// Returns the flops per second of a GEMM whose inner dimension is `width`.
  double gemm_rate_at(double width) const { return gemm_rate * width / (width + half_rate_width); }
};

/// The hardware as one rank sees it: its processor and its links.
struct Machine {
  Processor processor;
  /// The link to other ranks.
  Link network;
  /// The link between a GPU and its host.
  Link bus;
  /// Whether messages are copied through host buffers.
  bool staged;

  /// Returns the time of one message between the memories of two ranks. A staged message travels in
  /// pieces, so its two bus transfers overlap its network transfer.
  double message_seconds(double bytes) const;
  /// Returns the time until the last of `ranks` ranks has received a broadcast, by the quicker of a
  /// ring and a tree.
  double broadcast_seconds(int ranks, double bytes) const;
  /// Returns the time of a short sum or pivot search among `ranks` ranks, from host memory to host
  /// memory.
  double reduction_seconds(int ranks, double bytes) const;
};

/// A cluster of identical nodes. `for_ranks` gives the `Machine` that one rank of a job sees.
struct Cluster {
  /// The figures of a rank that has its node to itself. Its `network` is the link to other ranks on
  /// the same node.
  Machine machine;
  int ranks_per_node;
  /// The bytes of memory that a node's ranks have together. On a GPU node it is device memory.
  double node_memory;
  /// The memory bandwidth that a node's ranks have together, in bytes per second.
  double node_bandwidth;
  /// One rank's share of the link to other nodes.
  Link between_nodes;

  /// Returns the machine that each rank sees in a job of `ranks` ranks. They share their node's
  /// memory bandwidth, and use `between_nodes` if they need several nodes.
  Machine for_ranks(int ranks) const;
  /// Returns the bytes of memory that each rank has in a job of `ranks` ranks.
  double memory_of_one_among(int ranks) const;
};

/// Returns the length of a ring broadcast of `pieces` pieces among `ranks` ranks, counted in
/// consecutive transfers of one piece.
double ring_length(int ranks, double pieces);

/// Returns the length of a tree broadcast of `pieces` pieces among `ranks` ranks, counted in
/// consecutive transfers of one piece.
double tree_length(int ranks, double pieces);

/// Returns round figures for a recent data-centre GPU if `device` is true, and for a server core
/// otherwise. The library's defaults depend only on their ratios, which vary little.
Machine typical_machine(bool device);

/// Returns the figures of `typical_machine(device)`, with `staged` set from the path that the
/// messages of `comm` take.
Machine typical_machine(const Communicator& comm, bool device);

/// Returns the figures in the machine file of `comm`, for a GPU if `device` is true and for a CPU
/// otherwise. Without a file for that kind of processor, it returns those of `typical_machine`.
Machine machine_of(const Communicator& comm, bool device);

/// Returns the tuned settings in the machine file of `comm`, for a GPU if `device` is true and for
/// a CPU otherwise. Without a file for that kind of processor, it returns the defaults.
Tuning tuning_of(const Communicator& comm, bool device);

}  // namespace lytikos
