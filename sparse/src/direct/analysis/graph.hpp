// Patterns and graphs, as the analysis holds them on one rank.
#pragma once

#include <vector>

#include <lytikos/core/index.hpp>

namespace lytikos {

/// Compressed rows without values. As a graph it is symmetric, and has no diagonal.
struct Pattern {
  std::vector<int> starts{0}, columns;

  struct Row {
    const int *first, *last;
    const int* begin() const { return first; }
    const int* end() const { return last; }
  };

  int order() const { return static_cast<int>(starts.size()) - 1; }
  Row operator[](int row) const {
    return {columns.data() + starts[row], columns.data() + starts[row + 1]};
  }
  void close_row() { starts.push_back(static_cast<int>(columns.size())); }
};

/// Spreads the bits of a number, so that a sum of results tells sets of numbers apart.
inline std::uint64_t scrambled(std::uint64_t bits) {
  bits = (bits + 1) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 32) * 0xD6E8FEB86659FD93U;
  return bits ^ bits >> 32;
}

std::vector<int> inverse_of(const std::vector<int>& permutation);

/// Returns the graph of B + Bᵀ, where row i of `pattern` is row new_rows[i] of B.
Pattern graph_of(Pattern pattern, const std::vector<int>& new_rows);

/// A graph in which the unknowns at a node of a mesh, or vertices with the same neighbours, have
/// become one.
struct CompressedGraph {
  explicit CompressedGraph(const Pattern& whole);

  Pattern graph;
  /// For each of its vertices, the vertices of the whole graph.
  Pattern members;
};

}  // namespace lytikos
