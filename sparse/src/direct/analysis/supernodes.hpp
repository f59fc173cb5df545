// Groups the columns of an elimination tree into fronts, and deals the fronts to ranks.
#pragma once

#include "sparse/src/direct/analysis/elimination_tree.hpp"

namespace lytikos {

struct Supernode {
  int pivots = 0, boundary = 0;
  std::vector<int> children = {};
  /// The ranks that share it, or the one that has its subtree. It is empty within a subtree.
  Range ranks = {};
  bool is_shared = false;
  /// The supernode that has taken its pivots, or −1.
  int absorbed_by = -1;
};

/// A tree of supernodes, whose root is number 0. A supernode may have no pivots.
struct SupernodeTree {
  /// Merges a column with its parent where that saves time, and where `is_paired` asks for it. The
  /// columns from `first_delayed` on go to the root.
  SupernodeTree(const EliminationTree& tree, const std::vector<bool>& is_paired, int first_delayed);

  /// Splits the ranks in two at each shared front, in proportion to the work below. With
  /// `shares_root`, the root is a shared front even on one rank.
  void deal_to(int ranks, bool shares_root);

  int supernode_of(int column) const;

  std::vector<Supernode> nodes;

 private:
  std::vector<int> of_columns_;
};

}  // namespace lytikos
