// What the multifrontal solver knows of a matrix's pattern. A front is a dense matrix whose rows
// are its pivots, and then its boundary: the unknowns of later fronts that those pivots touch.
#pragma once

#include <vector>

#include "sparse/src/direct/front_schedule.hpp"

namespace lytikos {

template <class Unknown>
struct FrontRows {
  /// The pivots, and then the boundary in the order that the parent has those unknowns. So the
  /// lower triangle of the front's update falls within its parent's.
  std::vector<Unknown> unknowns;
  /// For each unknown of the boundary, its row in the parent.
  std::vector<int> in_parent;

  int pivots() const { return static_cast<int>(unknowns.size() - in_parent.size()); }
};

/// One rank's branch of the tree: the fronts that it shares, and a subtree of its own below them.
/// A slot is the place at which a rank keeps an unknown's entries of vectors.
template <class Unknown>
struct AssemblyTree {
  struct Shared {
    FrontRows<Unknown> rows;
    /// The slots of the pivots on the one rank that keeps them. Other ranks give none.
    std::vector<int> slots;
    /// The ranks that give the same number go on to the same child.
    int child;
  };

  /// Adds a front of the rank's own, after its `parent`, which is −1 for the subtree's root.
  /// slot_of(unknown) gives the slots of its pivots. Returns the front's number.
  template <class SlotOf>
  int add_front(int parent, const FrontRows<Unknown>& rows, const SlotOf& slot_of) {
    fronts.push_back({rows.pivots(), static_cast<int>(rows.in_parent.size()), parent,
                      static_cast<Index>(unknowns.size())});
    unknowns.insert(unknowns.end(), rows.unknowns.begin(), rows.unknowns.end());
    for (int row = 0; row < rows.pivots(); ++row)
      places.push_back(static_cast<int>(slot_of(rows.unknowns[row])));
    places.insert(places.end(), rows.in_parent.begin(), rows.in_parent.end());
    return static_cast<int>(fronts.size()) - 1;
  }

  /// From the root, which all ranks share, down.
  std::vector<Shared> shared;
  std::vector<Front> fronts;
  /// For each row of each of those fronts, its unknown, and its place: the slot of a pivot, or else
  /// the row in the parent.
  std::vector<Unknown> unknowns;
  std::vector<int> places;
};

}  // namespace lytikos
