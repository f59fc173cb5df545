#include "sparse/src/direct/analysis/graph.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

namespace lytikos {
namespace {

/// Groups by row the pairs that list(add) gives to add(row, column). It calls `list` twice.
template <class List>
Pattern pattern_from_pairs(int order, const List& list) {
  Pattern pattern{std::vector<int>(order + 2), {}};
  list([&](int row, int) { ++pattern.starts[row + 2]; });
  std::partial_sum(pattern.starts.begin(), pattern.starts.end(), pattern.starts.begin());
  pattern.columns.resize(pattern.starts.back());
  list([&](int row, int column) { pattern.columns[pattern.starts[row + 1]++] = column; });
  pattern.starts.pop_back();
  return pattern;
}

void drop_diagonal_and_repeats(Pattern& pattern) {
  std::vector<int> seen_in(pattern.order(), -1);
  int kept = 0;
  for (int row = 0, at = 0; row < pattern.order(); pattern.starts[++row] = kept) {
    seen_in[row] = row;
    for (; at < pattern.starts[row + 1]; ++at) {
      const int column = pattern.columns[at];
      if (std::exchange(seen_in[column], row) != row) pattern.columns[kept++] = column;
    }
  }
  pattern.columns.resize(kept);
}

bool is_graph_already(const Pattern& pattern, const std::vector<int>& new_rows) {
  std::uint64_t difference = 0;
  for (int row = 0; row < pattern.order(); ++row) {
    if (new_rows[row] != row) return false;
    for (const std::uint64_t column : pattern[row])
      difference += scrambled(column << 32 | row) - scrambled(Index{row} << 32 | column);
  }
  return difference == 0;
}

/// Returns the number of consecutive unknowns that seem to belong to one node of a mesh, or 1.
/// Their blocks are then mostly full, even if the matrix leaves out its zeros.
int unknowns_per_node(const Pattern& graph) {
  for (int size = 2; size <= 6; ++size) {
    if (graph.order() % size != 0) continue;
    const int nodes = graph.order() / size;
    double entries = 0, blocks = 0;
    for (int node = 0; node < nodes; node += 1 + nodes / 500) {
      std::set<int> neighbours{node};
      for (int at = graph.starts[node * size]; at < graph.starts[(node + 1) * size]; ++at)
        neighbours.insert(graph.columns[at] / size);
      entries += size + graph.starts[(node + 1) * size] - graph.starts[node * size];
      blocks += static_cast<double>(neighbours.size());
    }
    if (entries > (size == 2 ? 0.8 : 0.55) * blocks * size * size) return size;
  }
  return 1;
}

/// For each vertex, the number of its group of vertices with the same neighbours.
std::vector<int> groups_of_twins(const Pattern& graph) {
  std::vector<std::uint64_t> hashes(graph.order());
  for (int vertex = 0; vertex < graph.order(); ++vertex) {
    hashes[vertex] = scrambled(vertex);
    for (const int neighbour : graph[vertex]) hashes[vertex] += scrambled(neighbour);
  }
  std::vector<int> groups(graph.order(), -1);
  for (int vertex = 0, count = 0; vertex < graph.order(); ++vertex) {
    if (groups[vertex] >= 0) continue;
    for (const int neighbour : graph[vertex]) {
      if (hashes[neighbour] == hashes[vertex]) groups[neighbour] = count;
    }
    groups[vertex] = count++;
  }
  return groups;
}

}  // namespace

std::vector<int> inverse_of(const std::vector<int>& permutation) {
  std::vector<int> inverse(permutation.size());
  for (std::size_t n = 0; n < inverse.size(); ++n) inverse[permutation[n]] = static_cast<int>(n);
  return inverse;
}

Pattern graph_of(Pattern pattern, const std::vector<int>& new_rows) {
  if (!is_graph_already(pattern, new_rows)) {
    pattern = pattern_from_pairs(pattern.order(), [&](const auto& add) {
      for (int row = 0; row < pattern.order(); ++row) {
        for (const int column : pattern[row]) {
          add(new_rows[row], column);
          add(column, new_rows[row]);
        }
      }
    });
  }
  drop_diagonal_and_repeats(pattern);
  return pattern;
}

CompressedGraph::CompressedGraph(const Pattern& whole) {
  const int n = whole.order(), size = unknowns_per_node(whole);
  std::vector<int> groups = size > 1 ? std::vector<int>(n) : groups_of_twins(whole);
  for (int vertex = 0; size > 1 && vertex < n; ++vertex) groups[vertex] = vertex / size;
  const int count = n == 0 ? 0 : 1 + *std::max_element(groups.begin(), groups.end());
  members = pattern_from_pairs(count, [&](const auto& add) {
    for (int vertex = 0; vertex < n; ++vertex) add(groups[vertex], vertex);
  });
  std::vector<int> seen_in(count, -1);
  for (int group = 0; group < count; ++group) {
    seen_in[group] = group;
    for (const int member : members[group]) {
      for (const int neighbour : whole[member]) {
        if (std::exchange(seen_in[groups[neighbour]], group) != group)
          graph.columns.push_back(groups[neighbour]);
      }
    }
    graph.close_row();
  }
}

}  // namespace lytikos
