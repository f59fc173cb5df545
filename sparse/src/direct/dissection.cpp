#include "sparse/src/direct/dissection.hpp"

namespace lytikos {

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
  int axis = 0;
  for (int other = 1; other < 3; ++other) {
    if (box.sides[other].size() > box.sides[axis].size()) axis = other;
  }
  const Range side = box.sides[axis];
  const int parts = larger(ranks, 2);
  const Index plane = side.begin + side.size() * (parts / 2) / parts;
  Cut cut{box, {box, box}};
  cut.separator.sides[axis] = {plane, plane + 1};
  cut.halves[0].sides[axis].end = plane;
  cut.halves[1].sides[axis].begin = plane + 1;
  return cut;
}

FrontNodes::FrontNodes(const Extents& grid, const Cuboid& box, const Cuboid& separator,
                       const std::vector<GridNode>& of_parent) {
  nodes.reserve(separator.size() + box.boundary_size(grid));
  in_parent.reserve(box.boundary_size(grid));
  separator.for_each_node([&](const GridNode& node) { nodes.push_back(node); });
  const Cuboid reach = box.grown(grid);
  for (int row = 0; row < static_cast<int>(of_parent.size()); ++row) {
    if (!reach.contains(of_parent[row])) continue;
    nodes.push_back(of_parent[row]);
    in_parent.push_back(row);
  }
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

}  // namespace lytikos
