// A message lists fronts, each after its parent. A front is a FrontHeader, and then its boundary.
#include "sparse/src/direct/analysis/branches.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

namespace lytikos {
namespace {

struct FrontHeader {
  /// The number of ranks that share it, or zero, and whether this one keeps its pivots.
  int sharers, is_kept;
  /// For a shared front, the group that the rank goes on with. For any other, the parent's number.
  int link;
  int first_pivot, pivots, boundary;
};
constexpr Index header_length = sizeof(FrontHeader) / sizeof(int);

/// Each supernode before its children, and the later children first. Its reverse is a postorder.
std::vector<int> preorder_of(const SupernodeTree& tree) {
  std::vector<int> preorder, open{0};
  while (!open.empty()) {
    const std::vector<int>& children = tree.nodes[preorder.emplace_back(open.back())].children;
    open.pop_back();
    open.insert(open.end(), children.begin(), children.end());
  }
  return preorder;
}

/// Sorts the pivots of each front by the earliest position within two steps. That follows the
/// dissection of the subtree beside them, and so puts neighbours together.
void cluster_pivots(const Pattern& graph, const SupernodeTree& tree,
                    const std::vector<int>& preorder, const std::vector<int>& firsts,
                    std::vector<int>& positions) {
  std::vector<int> earliest = positions, vertices = inverse_of(positions);
  for (int step = 0; step < 2; ++step) {
    const std::vector<int> before = earliest;
    for (int vertex = 0; vertex < graph.order(); ++vertex) {
      for (const int neighbour : graph[vertex])
        earliest[vertex] = smaller(earliest[vertex], before[neighbour]);
    }
  }
  for (const int number : preorder) {
    const auto first = vertices.begin() + firsts[number];
    std::stable_sort(first, first + tree.nodes[number].pivots,
                     [&](int a, int b) { return earliest[a] < earliest[b]; });
  }
  positions = inverse_of(vertices);
}

/// The later positions that each front's pivots and children touch, in rising order.
std::vector<std::vector<int>> boundaries_of(const Pattern& graph, const SupernodeTree& tree,
                                            const std::vector<int>& preorder,
                                            const std::vector<int>& positions) {
  const std::vector<int> vertices = inverse_of(positions);
  std::vector<std::vector<int>> boundaries(tree.nodes.size());
  std::vector<int> seen_in(graph.order(), -1);
  int end = 0;
  for (auto number = preorder.rbegin(); number != preorder.rend(); ++number) {
    const Supernode& node = tree.nodes[*number];
    std::vector<int>& boundary = boundaries[*number];
    boundary.reserve(node.boundary);
    end += node.pivots;
    const auto add = [&](int position) {
      if (position >= end && std::exchange(seen_in[position], *number) != *number)
        boundary.push_back(position);
    };
    for (const int child : node.children)
      std::for_each(boundaries[child].begin(), boundaries[child].end(), add);
    for (int pivot = end - node.pivots; pivot < end; ++pivot) {
      for (const int neighbour : graph[vertices[pivot]]) add(positions[neighbour]);
    }
    std::sort(boundary.begin(), boundary.end());
  }
  return boundaries;
}

}  // namespace

Branches::Branches(const Pattern& graph, const std::vector<int>& order, const SupernodeTree& tree,
                   int ranks, bool clusters)
    : positions(graph.order()), counts(ranks), messages(ranks) {
  const std::vector<int> preorder = preorder_of(tree);
  std::vector<int> firsts(tree.nodes.size());
  int end = graph.order();
  for (const int number : preorder) firsts[number] = end -= tree.nodes[number].pivots;
  std::vector<int> next = firsts;
  for (int column = 0; column < graph.order(); ++column)
    positions[order[column]] = next[tree.supernode_of(column)]++;
  if (clusters) cluster_pivots(graph, tree, preorder, firsts, positions);
  const auto boundaries = boundaries_of(graph, tree, preorder, positions);

  std::vector<int> parents(tree.nodes.size(), -1), fronts_sent(ranks);
  Range group;
  for (const int number : preorder) {
    const Supernode& node = tree.nodes[number];
    if (!node.ranks.empty()) group = node.ranks;
    counts[group.end - 1] += node.pivots;
    for (Index rank = group.begin; rank < group.end; ++rank) {
      FrontHeader header{node.is_shared ? static_cast<int>(group.size()) : 0,
                         rank == group.end - 1,
                         parents[number],
                         firsts[number],
                         node.pivots,
                         static_cast<int>(boundaries[number].size())};
      if (node.is_shared) header.link = static_cast<int>(node.children.size());
      for (std::size_t n = 0; n < node.children.size(); ++n) {
        const int child = node.children[n];
        if (!node.is_shared) parents[child] = fronts_sent[rank];
        else if (tree.nodes[child].ranks.contains(rank)) header.link = static_cast<int>(n);
      }
      fronts_sent[rank] += !node.is_shared;
      std::vector<int>& message = messages[rank];
      message.resize(message.size() + header_length);
      std::memcpy(&message.back() + 1 - header_length, &header, sizeof header);
      message.insert(message.end(), boundaries[number].begin(), boundaries[number].end());
    }
  }
}

NamedTree<int> read_branch(const int* message, Index length, int first) {
  NamedTree<int> named;
  FrontRows<int> rows;
  const auto slot_of = [first](int position) { return position - first; };
  for (const int* const end = message + length; message < end;) {
    FrontHeader header{};
    std::memcpy(&header, message, sizeof header);
    const int* const boundary = message + header_length;
    message = boundary + header.boundary;
    rows.unknowns.resize(header.pivots);
    std::iota(rows.unknowns.begin(), rows.unknowns.end(), header.first_pivot);
    rows.unknowns.insert(rows.unknowns.end(), boundary, message);
    rows.in_parent.resize(header.boundary);
    if (header.boundary > 0) {
      const int* const parent = header.sharers > 0 || header.link < 0
                                    ? named.shared_unknowns.back().data()
                                    : &named.unknowns[named.tree.fronts[header.link].first_row];
      for (int n = 0, row = 0; n < header.boundary; rows.in_parent[n++] = row) {
        while (parent[row] != boundary[n]) ++row;
      }
    }
    if (header.sharers > 0)
      named.add_shared(rows, header.is_kept, header.link, header.sharers, slot_of);
    else named.add_front(header.link, rows, slot_of);
  }
  return named;
}

}  // namespace lytikos
