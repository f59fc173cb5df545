// The fronts of the box that a rank has to itself, in the order of their elimination.
#pragma once

#include <functional>

#include "sparse/src/direct/census.hpp"

namespace lytikos {

struct Front {
  int pivots, boundary;
  /// −1 where there is none.
  int parent, children[2];
  /// Where it starts in the lists of rows, in the factor, and in the stacks.
  Index first_row, factor;
  StackRoom<Index> held, scratch;

  KOKKOS_FUNCTION int rows() const { return pivots + boundary; }
};

struct FrontTree {
  /// Tells where a rank keeps a node's entries of vectors.
  using SlotOf = std::function<Index(const GridNode&)>;

  /// `around` are the nodes of the shared front above the box, if there is one.
  FrontTree(const Extents& grid, const Cuboid& box, const std::vector<GridNode>& around,
            const FrontBlocking& blocking, const SlotOf& slot_of);

  /// Fronts that do not depend on each other, as ranges of `order`.
  struct Step {
    Range small, large;
    double products_so_far;
  };

  /// The root is the first.
  std::vector<Front> fronts;
  std::vector<int> order;
  std::vector<Step> steps;
  /// For each row of each front, its node, and its place: the slot of a pivot, or else the row in
  /// the parent.
  std::vector<GridNode> nodes;
  std::vector<int> places;
  Index factor_entries = 0;
  StackRoom<Index> stack_size;
};

}  // namespace lytikos
