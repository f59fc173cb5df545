// What the multifrontal solver knows of a matrix's pattern. A front is a dense matrix whose rows
// are its pivots, and then its boundary: the unknowns of later fronts that those pivots touch.
#pragma once

#include <vector>

#include "sparse/src/direct/front_schedule.hpp"

namespace lytikos {

/// One rank's branch of the tree: the fronts that it shares, and a subtree of its own below them.
/// A slot is the place at which a rank keeps an unknown's entries of vectors.
struct AssemblyTree {
  struct Shared {
    int pivots;
    /// For each unknown of the boundary, its row in the parent.
    std::vector<int> in_parent;
    /// The slots of the pivots on the one rank that keeps them. Other ranks give none.
    std::vector<int> slots;
    /// The ranks that give the same number go on to the same child.
    int child;
    /// How many ranks share it.
    int ranks;
  };

  /// From the root, which all ranks share, down.
  std::vector<Shared> shared;
  /// Each comes after its parent.
  std::vector<Front> fronts;
  /// For each row of each of those fronts: the slot of a pivot, or else the row in the parent.
  std::vector<int> places;
};

template <class Unknown>
struct FrontRows {
  /// The pivots, and then the boundary in the order that the parent has those unknowns. So the
  /// lower triangle of the front's update falls within its parent's.
  std::vector<Unknown> unknowns;
  /// For each unknown of the boundary, its row in the parent.
  std::vector<int> in_parent;

  int pivots() const { return static_cast<int>(unknowns.size() - in_parent.size()); }
};

/// A tree, with the unknown of each row, by which a matrix's entries find their places.
template <class Unknown>
struct NamedTree {
  /// Adds the next shared front. slot_of(unknown) is asked only if this rank `keeps` the pivots.
  template <class SlotOf>
  void add_shared(const FrontRows<Unknown>& rows, bool keeps, int child, int ranks,
                  const SlotOf& slot_of) {
    std::vector<int> slots(keeps ? rows.pivots() : 0);
    for (std::size_t row = 0; row < slots.size(); ++row)
      slots[row] = static_cast<int>(slot_of(rows.unknowns[row]));
    tree.shared.push_back({rows.pivots(), rows.in_parent, slots, child, ranks});
    shared_unknowns.push_back(rows.unknowns);
  }

  /// Adds a front of the rank's own, after its `parent`, which is −1 for the subtree's root.
  /// slot_of(unknown) gives the slots of its pivots. Returns the front's number.
  template <class SlotOf>
  int add_front(int parent, const FrontRows<Unknown>& rows, const SlotOf& slot_of) {
    const int first_pivot =
        tree.fronts.empty() ? 0 : tree.fronts.back().first_pivot + tree.fronts.back().pivots;
    tree.fronts.push_back({rows.pivots(), static_cast<int>(rows.in_parent.size()), parent,
                           first_pivot, static_cast<Index>(unknowns.size())});
    unknowns.insert(unknowns.end(), rows.unknowns.begin(), rows.unknowns.end());
    for (int row = 0; row < rows.pivots(); ++row)
      tree.places.push_back(static_cast<int>(slot_of(rows.unknowns[row])));
    tree.places.insert(tree.places.end(), rows.in_parent.begin(), rows.in_parent.end());
    return static_cast<int>(tree.fronts.size()) - 1;
  }

  AssemblyTree tree;
  std::vector<std::vector<Unknown>> shared_unknowns;
  /// In step with tree.places.
  std::vector<Unknown> unknowns;
};

}  // namespace lytikos
