// From a tree of supernodes to each rank's AssemblyTree.
#pragma once

#include "sparse/src/direct/analysis/supernodes.hpp"
#include "sparse/src/direct/assembly_tree.hpp"

namespace lytikos {

/// An unknown's position is its place in a postorder of the fronts. The last rank of a group keeps
/// its shared front, so each rank keeps a range of positions.
struct Branches {
  Branches(const Pattern& graph, const std::vector<int>& order, const SupernodeTree& tree,
           int ranks, bool clusters);

  /// For each vertex.
  std::vector<int> positions;
  /// For each rank: how many positions it keeps, and its fronts in a form that can be sent.
  std::vector<Index> counts;
  std::vector<std::vector<int>> messages;
};

/// Returns the tree of the rank whose positions start at `first`. Its unknowns are positions.
NamedTree<int> read_branch(const int* message, Index length, int first);

}  // namespace lytikos
