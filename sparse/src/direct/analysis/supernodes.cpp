#include "sparse/src/direct/analysis/supernodes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>
#include <utility>

#include <lytikos/core/scalar.hpp>

#include "sparse/src/direct/front_schedule.hpp"

namespace lytikos {
namespace {

/// The time of a front, in multiplications. Each entry of the factor is also allocated and read,
/// each of the update is cleared and added to the parent, and any front has some overhead.
double time_of_front(double pivots, double boundary) {
  return FrontBlocking(false, 1).products(pivots, boundary) + 500 * pivots * (pivots + boundary) +
         15 * boundary * boundary + 8000;
}

class RankDealer {
 public:
  explicit RankDealer(std::vector<Supernode>& nodes) : nodes_(nodes), work_(nodes.size()) {
    for (auto number = nodes.size(); number-- > 0;) {
      work_[number] = time_of_front(nodes[number].pivots, nodes[number].boundary);
      for (const int child : nodes[number].children) work_[number] += work_[child];
    }
  }

  void deal(int number, Range ranks, bool is_shared) {
    nodes_[number].ranks = ranks;
    nodes_[number].is_shared = is_shared;
    if (!is_shared) return;
    if (ranks.size() > 1) absorb_children(number, ranks.size());
    const Split split = split_of(std::exchange(nodes_[number].children, {}), ranks.size());
    for (int half = 0; half < 2; ++half) {
      if (split.children[half].empty()) continue;
      const Range group{half == 0 ? ranks.begin : ranks.begin + split.ranks[0],
                        half == 0 ? ranks.begin + split.ranks[0] : ranks.end};
      const int child = joined(split.children[half], number);
      nodes_[number].children.push_back(child);
      deal(child, group, group.size() > 1);
    }
  }

 private:
  struct Split {
    std::array<std::vector<int>, 2> children;
    std::array<Index, 2> ranks;
    double time;
  };

  /// The heaviest child first, each to the half that would be done with it sooner.
  Split split_of(std::vector<int> children, Index ranks) const {
    if (children.empty() || ranks == 1) return {{children, {}}, {ranks, 0}, 0};
    std::stable_sort(children.begin(), children.end(),
                     [&](int a, int b) { return work_[a] > work_[b]; });
    double total = 0;
    for (const int child : children) total += work_[child];
    const Index first = std::clamp<Index>(
        std::llround(ranks * larger(work_[children[0]] / total, 0.5)), 1, ranks - 1);
    Split split{{}, {first, ranks - first}, 0};
    std::array<double, 2> loads{};
    for (const int child : children) {
      const auto time_with = [&](int half) {
        return (loads[half] + work_[child]) / split.ranks[half];
      };
      const int half = time_with(1) < time_with(0) ? 1 : 0;
      split.time = larger(split.time, time_with(half));
      loads[half] += work_[child];
      split.children[half].push_back(child);
    }
    return split;
  }

  /// Children of unequal work leave ranks idle. Taking the heaviest into the shared front uncovers
  /// smaller ones, for more work in that front.
  void absorb_children(int number, Index ranks) {
    constexpr double cost_of_sharing = 1.5;
    Supernode trial = nodes_[number], best = trial;
    std::vector<int> absorbed;
    std::size_t best_count = 0;
    for (double least = infinity; absorbed.size() < 200;) {
      const double own = cost_of_sharing * time_of_front(trial.pivots, trial.boundary) / ranks;
      const double time = own + split_of(trial.children, ranks).time;
      if (time < least)
        std::tie(least, best, best_count) = std::tuple(time, trial, absorbed.size());
      if (own > least || trial.children.empty() || trial.children.size() > 1000) break;
      const auto heaviest = std::max_element(trial.children.begin(), trial.children.end(),
                                             [&](int a, int b) { return work_[a] < work_[b]; });
      const Supernode& child = nodes_[absorbed.emplace_back(*heaviest)];
      trial.children.erase(heaviest);
      trial.children.insert(trial.children.end(), child.children.begin(), child.children.end());
      trial.pivots += child.pivots;
    }
    nodes_[number] = best;
    for (std::size_t n = 0; n < best_count; ++n) nodes_[absorbed[n]].absorbed_by = number;
  }

  /// Returns one supernode that has all these subtrees.
  int joined(const std::vector<int>& children, int parent) {
    if (children.size() == 1) return children[0];
    Supernode join{0, 0, children};
    work_.push_back(0);
    for (const int child : children) {
      work_.back() += work_[child];
      join.boundary = smaller(join.boundary + nodes_[child].boundary,
                              nodes_[parent].pivots + nodes_[parent].boundary);
    }
    nodes_.push_back(join);
    return static_cast<int>(nodes_.size()) - 1;
  }

  std::vector<Supernode>& nodes_;
  /// Of each subtree.
  std::vector<double> work_;
};

}  // namespace

SupernodeTree::SupernodeTree(const EliminationTree& tree, const std::vector<bool>& is_paired,
                             int first_delayed)
    : of_columns_(tree.parents.size(), 0) {
  // Column `first_delayed` stands for the root.
  const int root = first_delayed;
  const auto parent_of = [&](int column) {
    return tree.parents[column] < 0 ? root : smaller(tree.parents[column], root);
  };
  std::vector<int> pivots(root + 1, 1), first_child(root + 1, -1), next_sibling(root), children;
  pivots[root] = static_cast<int>(of_columns_.size()) - root;
  std::vector<bool> is_merged(root);
  for (int column = 0; column <= root; ++column) {
    children.clear();
    for (int child = first_child[column]; child >= 0; child = next_sibling[child])
      children.push_back(child);
    std::sort(children.begin(), children.end(), [&](int a, int b) {
      return std::pair(tree.below[a], a) > std::pair(tree.below[b], b);
    });
    const int boundary = column < root ? tree.below[column] : 0;
    for (const int child : children) {
      is_merged[child] = is_paired[child] || pivots[column] == 0 ||
                         time_of_front(pivots[column] + pivots[child], boundary) <
                             time_of_front(pivots[column], boundary) +
                                 time_of_front(pivots[child], tree.below[child]);
      if (is_merged[child]) pivots[column] += pivots[child];
    }
    if (column < root) next_sibling[column] = std::exchange(first_child[parent_of(column)], column);
  }

  nodes.push_back({pivots[root], 0});
  for (int column = root - 1; column >= 0; --column) {
    const int above = parent_of(column) == root ? 0 : of_columns_[parent_of(column)];
    of_columns_[column] = is_merged[column] ? above : static_cast<int>(nodes.size());
    if (is_merged[column]) continue;
    nodes[above].children.push_back(of_columns_[column]);
    nodes.push_back({pivots[column], tree.below[column]});
  }
}

void SupernodeTree::deal_to(int ranks, bool shares_root) {
  RankDealer(nodes).deal(0, {0, ranks}, ranks > 1 || shares_root);
}

int SupernodeTree::supernode_of(int column) const {
  const int number = of_columns_[column];
  return nodes[number].absorbed_by < 0 ? number : nodes[number].absorbed_by;
}

}  // namespace lytikos
