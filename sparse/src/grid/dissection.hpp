// Nested dissection of a regular grid. A plane of nodes, the separator, cuts a box in two halves
// that no stencil joins. Eliminating the halves first leaves a dense front: the separator's nodes,
// which are its pivots, and the nodes around the box, which are its boundary.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include <lytikos/sparse/slabs.hpp>

#include "sparse/src/direct/assembly_tree.hpp"

namespace lytikos {

struct GridNode {
  int i, j, k;
};

/// A box of nodes.
struct Cuboid {
  std::array<Range, 3> sides;

  static Cuboid whole(const Extents& grid) {
    return {{{{0, grid[0]}, {0, grid[1]}, {0, grid[2]}}}};
  }

  Index size() const { return sides[0].size() * sides[1].size() * sides[2].size(); }
  bool contains(const GridNode& node) const {
    return sides[0].contains(node.i) && sides[1].contains(node.j) && sides[2].contains(node.k);
  }
  /// With the nodes of the grid that touch it.
  Cuboid grown(const Extents& grid) const;
  Index boundary_size(const Extents& grid) const {
    return size() == 0 ? 0 : grown(grid).size() - size();
  }

  /// In C order.
  template <class Visit>
  void for_each_node(const Visit& visit) const {
    for (auto i = static_cast<int>(sides[0].begin); i < sides[0].end; ++i) {
      for (auto j = static_cast<int>(sides[1].begin); j < sides[1].end; ++j) {
        for (auto k = static_cast<int>(sides[2].begin); k < sides[2].end; ++k)
          visit(GridNode{i, j, k});
      }
    }
  }
};

/// A half may be empty.
struct Cut {
  Cuboid separator;
  std::array<Cuboid, 2> halves;
};

/// Across the longest side. A tiny box is all separator. The halves of a box that several `ranks`
/// share are in proportion to the first ranks / 2 of them and the rest.
Cut cut_of(const Cuboid& box, int ranks = 1);

/// What falls to one rank: a box of its own, and the boxes around it, which it shares.
struct Branch {
  struct SharedBox {
    Cuboid box;
    /// The first of them keeps the separator's entries of vectors.
    Range ranks;
    Cuboid separator;
  };

  Branch(const Extents& grid, int rank, int ranks);

  /// From the whole grid down.
  std::vector<SharedBox> shared;
  Cuboid own;
  /// Those whose entries of vectors it keeps.
  std::vector<Cuboid> kept;
};

/// Returns the assembly tree of one of so many `ranks`. slot_of(node) tells where that rank keeps a
/// node's entries of vectors. With `clusters`, nodes that follow each other in a separator form
/// compact patches, between which the blocks of a front have a low rank.
NamedTree<GridNode> dissect(const Extents& grid, int rank, int ranks, bool clusters,
                            const std::function<Index(const GridNode&)>& slot_of);

}  // namespace lytikos
