#pragma once

#include "sparse/src/direct/analysis/graph.hpp"

namespace lytikos {

/// The elimination tree of a graph, and the lengths of the factor's columns, in about the time of a
/// pass over the graph. Column k is the k-th vertex of the order.
struct EliminationTree {
  EliminationTree(const Pattern& graph, const std::vector<int>& order);

  /// For each column: the row of its first entry below the diagonal, or −1, and their number.
  std::vector<int> parents, below;
};

}  // namespace lytikos
