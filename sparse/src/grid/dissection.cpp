#include "sparse/src/grid/dissection.hpp"

#include "sparse/src/grid/symbolic_analysis.hpp"

namespace lytikos {
namespace {

int longest_axis(const Cuboid& box) {
  int axis = 0;
  for (int other = 1; other < 3; ++other) {
    if (box.sides[other].size() > box.sides[axis].size()) axis = other;
  }
  return axis;
}

void add_in_patches(const Cuboid& box, std::vector<GridNode>& nodes) {
  constexpr Index largest_patch = 16;
  if (box.size() <= largest_patch)
    return box.for_each_node([&](const GridNode& node) { nodes.push_back(node); });
  const int axis = longest_axis(box);
  for (int n = 0; n < 2; ++n) {
    Cuboid half = box;
    half.sides[axis] = box.sides[axis].share(n, 2);
    add_in_patches(half, nodes);
  }
}

/// The front whose pivots are the `separator` of a box.
FrontRows<GridNode> rows_of_front(const Extents& grid, const Cuboid& box, const Cuboid& separator,
                                  const FrontRows<GridNode>& parent, bool clusters) {
  FrontRows<GridNode> rows;
  rows.unknowns.reserve(separator.size() + box.boundary_size(grid));
  rows.in_parent.reserve(box.boundary_size(grid));
  if (clusters) add_in_patches(separator, rows.unknowns);
  else separator.for_each_node([&](const GridNode& node) { rows.unknowns.push_back(node); });
  const Cuboid reach = box.grown(grid);
  for (int row = 0; row < static_cast<int>(parent.unknowns.size()); ++row) {
    if (!reach.contains(parent.unknowns[row])) continue;
    rows.unknowns.push_back(parent.unknowns[row]);
    rows.in_parent.push_back(row);
  }
  return rows;
}

}  // namespace

Cuboid Cuboid::grown(const Extents& grid) const {
  Cuboid wider = *this;
  for (int axis = 0; axis < 3; ++axis) {
    wider.sides[axis] = {larger<Index>(sides[axis].begin - 1, 0),
                         smaller(sides[axis].end + 1, grid[axis])};
  }
  return wider;
}

Cut cut_of(const Cuboid& box, int ranks) {
  constexpr Index largest_leaf = 16;
  if (ranks == 1 && box.size() <= largest_leaf) return {box, {}};
  const int axis = longest_axis(box);
  const Range side = box.sides[axis];
  const int parts = larger(ranks, 2);
  const Index plane = side.begin + side.size() * (parts / 2) / parts;
  Cut cut{box, {box, box}};
  cut.separator.sides[axis] = {plane, plane + 1};
  cut.halves[0].sides[axis].end = plane;
  cut.halves[1].sides[axis].begin = plane + 1;
  return cut;
}

Branch::Branch(const Extents& grid, int rank, int ranks) : own(Cuboid::whole(grid)) {
  for (Range group{0, ranks}; group.size() > 1 && own.size() > 0;) {
    const Cut cut = cut_of(own, static_cast<int>(group.size()));
    shared.push_back({own, group, cut.separator});
    if (rank == group.begin) kept.push_back(cut.separator);
    const int half = rank < group.share(0, 2).end ? 0 : 1;
    own = cut.halves[half];
    group = group.share(half, 2);
  }
  if (own.size() > 0) kept.push_back(own);
}

NamedTree<GridNode> dissect(const Extents& grid, int rank, int ranks, bool clusters,
                            const std::function<Index(const GridNode&)>& slot_of) {
  const Branch branch(grid, rank, ranks);
  NamedTree<GridNode> named;
  FrontRows<GridNode> above;
  for (const auto& [box, group, separator] : branch.shared) {
    above = rows_of_front(grid, box, separator, above, clusters);
    named.add_shared(above, rank == group.begin, group.share(0, 2).contains(rank) ? 0 : 1,
                     static_cast<int>(group.size()), slot_of);
  }
  const SymbolicAnalysis::Tally sizes = SymbolicAnalysis(grid, {false, 1}).of(branch.own);
  named.tree.fronts.reserve(static_cast<std::size_t>(sizes.fronts));
  named.unknowns.reserve(static_cast<std::size_t>(sizes.rows));
  named.tree.places.reserve(named.unknowns.capacity());
  const std::function<void(const Cuboid&, int, const FrontRows<GridNode>&)> add_fronts =
      [&](const Cuboid& box, int parent, const FrontRows<GridNode>& of_parent) {
        if (box.size() == 0) return;
        const Cut cut = cut_of(box);
        const FrontRows<GridNode> rows =
            rows_of_front(grid, box, cut.separator, of_parent, clusters);
        const int number = named.add_front(parent, rows, slot_of);
        for (const Cuboid& half : cut.halves) add_fronts(half, number, rows);
      };
  add_fronts(branch.own, -1, above);
  return named;
}

}  // namespace lytikos
