#include "sparse/src/direct/front_tree.hpp"

#include <algorithm>

namespace lytikos {
namespace {

class TreeBuilder {
  using Room = StackRoom<Index>;

 public:
  TreeBuilder(FrontTree& tree, const Extents& grid, const FrontBlocking& blocking,
              const FrontTree::SlotOf& slot_of)
      : tree_(tree), grid_(grid), blocking_(blocking), slot_of_(slot_of) {}

  /// Lists the fronts of a box, and returns the number of its own.
  int add_fronts(const Cuboid& box, int parent, const std::vector<GridNode>& of_parent) {
    if (box.size() == 0) return -1;
    const Cut cut = cut_of(box);
    const auto [nodes, in_parent] = FrontNodes(grid_, box, cut.separator, of_parent);
    const auto number = static_cast<int>(tree_.fronts.size());
    const auto pivots = static_cast<int>(cut.separator.size());
    tree_.fronts.push_back({pivots,
                            static_cast<int>(in_parent.size()),
                            parent,
                            {},
                            static_cast<Index>(tree_.nodes.size()),
                            0,
                            {},
                            {}});
    nodes_within_.push_back(box.size());
    tree_.nodes.insert(tree_.nodes.end(), nodes.begin(), nodes.end());
    for (int row = 0; row < pivots; ++row)
      tree_.places.push_back(static_cast<int>(slot_of_(nodes[row])));
    tree_.places.insert(tree_.places.end(), in_parent.begin(), in_parent.end());
    for (int half = 0; half < 2; ++half) {
      const int child = add_fronts(cut.halves[half], number, nodes);
      tree_.fronts[number].children[half] = child;
    }
    return number;
  }

  void schedule(int front, int depth) {
    std::vector<std::vector<int>> levels{{front}};
    if (nodes_within_[front] > blocking_.batch_nodes) {
      for (const int child : children_of({front})) schedule(child, depth + 1);
    } else {
      while (!levels.back().empty()) levels.push_back(children_of(levels.back()));
      levels.pop_back();
    }
    for (auto level = static_cast<int>(levels.size()); level-- > 0;)
      add_step(levels[level], depth + level);
  }

 private:
  std::vector<int> children_of(const std::vector<int>& fronts) const {
    std::vector<int> children;
    for (const int front : fronts) {
      const int* const both = tree_.fronts[front].children;
      std::copy_if(both, both + 2, std::back_inserter(children), [](int n) { return n >= 0; });
    }
    return children;
  }

  /// Even depths stack up from the start, and odd ones down from the end. So the children of a step
  /// lie on top of the other end, and can be dropped after it.
  Room push(int depth, const Room& room) {
    const Room before = tops_[depth % 2], after = tops_[depth % 2] = before + room;
    if (depth % 2 == 0) return before;
    return {tree_.stack_size.updates - after.updates, tree_.stack_size.vectors - after.vectors};
  }

  void add_step(std::vector<int> level, int depth) {
    const auto first_large = std::stable_partition(level.begin(), level.end(), [&](int front) {
      return tree_.fronts[front].rows() <= blocking_.small_rows;
    });
    const auto begin = static_cast<Index>(tree_.order.size());
    const Index middle = begin + (first_large - level.begin());
    tree_.order.insert(tree_.order.end(), level.begin(), level.end());
    tree_.steps.push_back({{begin, middle},
                           {middle, static_cast<Index>(tree_.order.size())},
                           tree_.steps.empty() ? 0 : tree_.steps.back().products_so_far});

    for (const int number : level) {
      Front& front = tree_.fronts[number];
      tree_.steps.back().products_so_far += blocking_.products(front.pivots, front.boundary);
      front.factor = tree_.factor_entries;
      tree_.factor_entries += Index{front.rows()} * front.pivots;
      front.held = push(depth, Room::held(front.pivots, front.boundary));
    }
    const Room lasting = tops_[depth % 2];
    for (const int number : level) {
      Front& front = tree_.fronts[number];
      front.scratch = push(depth, Room::scratch(front.pivots, front.boundary, blocking_.panel));
    }
    tops_[depth % 2] = lasting;
    for (const int child : children_of(level)) {
      const Room room = Room::held(tree_.fronts[child].pivots, tree_.fronts[child].boundary);
      push(depth + 1, {-room.updates, -room.vectors});
    }
  }

  FrontTree& tree_;
  Extents grid_;
  FrontBlocking blocking_;
  const FrontTree::SlotOf& slot_of_;
  std::vector<Index> nodes_within_;
  std::array<Room, 2> tops_;
};

}  // namespace

FrontTree::FrontTree(const Extents& grid, const Cuboid& box, const std::vector<GridNode>& around,
                     const FrontBlocking& blocking, const SlotOf& slot_of) {
  if (box.size() == 0) return;
  const Census::Tally tally = Census(grid, blocking).of(box);
  stack_size = {static_cast<Index>(tally.peak.updates), static_cast<Index>(tally.peak.vectors)};
  fronts.reserve(static_cast<std::size_t>(tally.fronts));
  nodes.reserve(static_cast<std::size_t>(tally.rows));
  places.reserve(nodes.capacity());
  TreeBuilder builder(*this, grid, blocking, slot_of);
  builder.schedule(builder.add_fronts(box, -1, around), 0);
}

}  // namespace lytikos
