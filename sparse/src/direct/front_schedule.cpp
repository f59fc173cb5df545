#include "sparse/src/direct/front_schedule.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace lytikos {
namespace {

class FrontScheduler {
  using Room = StackRoom<Index>;

 public:
  FrontScheduler(FrontSchedule& tree, const FrontBlocking& blocking)
      : tree_(tree), blocking_(blocking), pivots_within_(tree.fronts.size()) {
    for (auto number = static_cast<int>(tree.fronts.size()); number-- > 0;) {
      Front& front = tree.fronts[number];
      pivots_within_[number] += front.pivots;
      if (front.parent < 0) continue;
      pivots_within_[front.parent] += pivots_within_[number];
      front.next_sibling = std::exchange(tree.fronts[front.parent].first_child, number);
    }
  }

  void schedule(int front, int depth) {
    std::vector<std::vector<int>> levels{{front}};
    if (pivots_within_[front] > blocking_.batch_pivots) {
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
      for (int n = tree_.fronts[front].first_child; n >= 0; n = tree_.fronts[n].next_sibling)
        children.push_back(n);
    }
    return children;
  }

  /// Even depths stack up from the start, and odd ones down from the end. So the children of a step
  /// lie on top of the other end, and can be dropped after it. A place that counts from the
  /// end is negative, until the size of the stack is known.
  Room push(int depth, const Room& room) {
    const Room before = tops_[depth % 2], after = tops_[depth % 2] = before + room;
    tree_.stack_size.cover(tops_[0] + tops_[1]);
    return depth % 2 == 0 ? before : Room{-after.updates, -after.vectors};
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

  FrontSchedule& tree_;
  FrontBlocking blocking_;
  std::vector<Index> pivots_within_;
  std::array<Room, 2> tops_;
};

}  // namespace

FrontSchedule::FrontSchedule(std::vector<Front> given, const FrontBlocking& blocking)
    : fronts(std::move(given)) {
  if (!fronts.empty()) FrontScheduler(*this, blocking).schedule(0, 0);
  for (Front& front : fronts) {
    for (StackRoom<Index>* place : {&front.held, &front.scratch}) {
      if (place->updates < 0) place->updates += stack_size.updates;
      if (place->vectors < 0) place->vectors += stack_size.vectors;
    }
  }
}

}  // namespace lytikos
