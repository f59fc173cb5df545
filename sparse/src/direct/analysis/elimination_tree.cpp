// The tree is found by Liu's method, and the counts by that of Gilbert, Ng and Peyton.
#include "sparse/src/direct/analysis/elimination_tree.hpp"

#include <numeric>
#include <utility>

namespace lytikos {
namespace {

std::vector<int> parents_of(const Pattern& graph, const std::vector<int>& order,
                            const std::vector<int>& places) {
  std::vector<int> parents(graph.order(), -1), ancestors(graph.order(), -1);
  for (int k = 0; k < graph.order(); ++k) {
    for (const int neighbour : graph[order[k]]) {
      for (int column = places[neighbour]; column >= 0 && column < k;) {
        const int next = std::exchange(ancestors[column], k);
        if (next < 0) parents[column] = k;
        column = next;
      }
    }
  }
  return parents;
}

/// Returns the places that each column's subtree takes in a postorder. The column has the last.
std::vector<Range> subtrees_in_postorder(const std::vector<int>& parents) {
  const auto n = static_cast<int>(parents.size());
  std::vector<int> sizes(n, 1), free_places(n);
  for (int column = 0; column < n; ++column) {
    if (parents[column] >= 0) sizes[parents[column]] += sizes[column];
  }
  std::vector<Range> subtrees(n);
  for (int column = n - 1, next_root = 0; column >= 0; --column) {
    int& next = parents[column] < 0 ? next_root : free_places[parents[column]];
    subtrees[column] = {next, next + sizes[column]};
    free_places[column] = std::exchange(next, next + sizes[column]);
  }
  return subtrees;
}

}  // namespace

// Row i of the factor is a subtree. Each of its leaves adds one to the columns above it, the
// meeting point of two successive leaves takes one away, and so does the parent of i.
EliminationTree::EliminationTree(const Pattern& graph, const std::vector<int>& order) {
  const int n = graph.order();
  const std::vector<int> places = inverse_of(order);
  parents = parents_of(graph, order, places);
  const std::vector<Range> subtrees = subtrees_in_postorder(parents);
  std::vector<int> postorder(n), last_leaves(n, -1), last_visits(n, -1), finished_into(n);
  below.resize(n);
  for (int column = 0; column < n; ++column) {
    postorder[subtrees[column].end - 1] = column;
    below[column] += subtrees[column].size() == 1;
    if (parents[column] >= 0) --below[parents[column]];
  }
  std::iota(finished_into.begin(), finished_into.end(), 0);
  const auto unfinished_ancestor = [&](int column) {
    while (finished_into[column] != column)
      column = finished_into[column] = finished_into[finished_into[column]];
    return column;
  };
  for (int place = 0; place < n; ++place) {
    const int column = postorder[place];
    for (const int neighbour : graph[order[column]]) {
      const int row = places[neighbour];
      if (row < column || std::exchange(last_visits[row], place) >= subtrees[column].begin)
        continue;
      ++below[column];
      const int leaf = std::exchange(last_leaves[row], column);
      if (leaf >= 0) --below[unfinished_ancestor(leaf)];
    }
    if (parents[column] >= 0) finished_into[column] = parents[column];
  }
  for (int column = 0; column < n; ++column) {
    if (parents[column] >= 0) below[parents[column]] += below[column];
    --below[column];
  }
}

}  // namespace lytikos
