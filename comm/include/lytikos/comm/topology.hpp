#pragma once

#include <string>
#include <vector>

#include <lytikos/comm/machine.hpp>

namespace lytikos {

/// Describes how ranks are connected, as a tree. Its leaves are ranks, and its inner parts are
/// switches, PCI hubs, sockets and nodes.
struct Topology {
  /// One vertex of the tree, with the link to its parent.
  struct Part {
    /// The part's name in messages.
    std::string name;
    /// The parent's index in `parts`, which must be lower than this part's. It is -1 for the root.
    int parent = -1;
    /// The rank at this leaf, or -1 for a part that only joins others.
    int rank = -1;
    /// The link to the parent.
    Link link{5e-6, 12e9};
    /// The number of transfers that the link carries at once and at full speed, in each direction.
    int lanes = 1;
    /// The number of transfers that may pass through the part at once. Zero means no limit.
    int limit = 0;
    /// Whether the part receives a whole message before it forwards it, as host memory does.
    /// Passing through it then takes two steps.
    bool stores = false;
  };

  /// The parts of the tree, with the root first and every parent before its children.
  std::vector<Part> parts;

  /// Returns the number of ranks in the tree.
  int ranks() const;
  /// Checks that the parts form a tree with valid links, in which each rank from 0 on is exactly
  /// one leaf. Otherwise it throws `InvalidArgument` and names the part at fault.
  void check() const;
  /// Returns the tree for a subset of the ranks. Rank i of the result is rank `chosen[i]` of this
  /// tree.
  Topology restricted_to(const std::vector<int>& chosen) const;
};

/// Returns where this rank computes, as a path such as "node7/socket 1". For a GPU the path lists
/// the PCI bridges, as in "node7/pci0000:00/0000:00:01.0/0000:01:00.0".
std::string place_of_this_rank();

/// Builds a topology from each rank's `place_of_this_rank()`, given in rank order. Ranks whose
/// paths share a longer prefix are closer in the tree. Links within a node take the figures of
/// `machine.network`, and links between nodes count as half as fast.
Topology topology_of_places(const std::vector<std::string>& places, const Machine& machine);

}  // namespace lytikos
