#include "sparse/src/direct/front_schedule.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace lytikos {
namespace {

using Room = StackRoom<Index>;

/// Orders the fronts for one of the two stacks, and gives each its place in that stack.
class FrontScheduler {
 public:
  FrontScheduler(FrontSchedule& tree, const FrontBlocking& blocking, Index Room::*stack)
      : tree_(tree), blocking_(blocking), stack_(stack) {}

  std::vector<FrontSchedule::Step> run(Index batch_pivots) && {
    std::vector<Index> pivots_within(tree_.fronts.size());
    for (auto number = tree_.fronts.size(); number-- > 0;) {
      const Front& front = tree_.fronts[number];
      pivots_within[number] += front.pivots;
      if (front.parent >= 0) pivots_within[front.parent] += pivots_within[number];
    }
    // Siblings whose subtrees go together. A chain of fronts may be too long for recursion.
    struct Task {
      std::vector<int> roots;
      int depth;
      bool has_children_done;
    };
    std::vector<Task> tasks{{{0}, 0, false}};
    while (!tasks.empty()) {
      const Task task = std::move(tasks.back());
      tasks.pop_back();
      if (task.has_children_done) {
        add_step(task.roots, task.depth);
      } else if (pivots_within[task.roots[0]] <= batch_pivots) {
        add_by_levels(task.roots, task.depth);
      } else {
        tasks.push_back({task.roots, task.depth, true});
        const std::vector<int> children = children_of(task.roots);
        Index batch = batch_pivots + 1;
        for (auto child = children.rbegin(); child != children.rend(); ++child) {
          if ((batch += pivots_within[*child]) > batch_pivots) {
            tasks.push_back({{}, task.depth + 1, false});
            batch = pivots_within[*child];
          }
          tasks.back().roots.push_back(*child);
        }
      }
    }
    for (Front& front : tree_.fronts) {
      for (Room* place : {&front.held, &front.scratch}) {
        if (place->*stack_ < 0) place->*stack_ += tree_.stack_size.*stack_;
      }
    }
    return std::move(steps_);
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

  void add_by_levels(const std::vector<int>& roots, int depth) {
    std::vector<std::vector<int>> levels{roots};
    while (!levels.back().empty()) levels.push_back(children_of(levels.back()));
    for (auto level = static_cast<int>(levels.size()) - 1; level-- > 0;)
      add_step(std::move(levels[level]), depth + level);
  }

  /// Even depths stack up from the start, and odd ones down from the end. So the children of a step
  /// lie on top of the other end, and can be dropped after it. A place that counts from the
  /// end is negative, until the size of the stack is known.
  Index push(int depth, const Room& room) {
    const Index before = tops_[depth % 2], after = tops_[depth % 2] += room.*stack_;
    tree_.stack_size.*stack_ = larger(tree_.stack_size.*stack_, tops_[0] + tops_[1]);
    return depth % 2 == 0 ? before : -after;
  }

  void add_step(std::vector<int> level, int depth) {
    auto rest = level.begin();
    const auto take = [&](const auto& belongs) {
      const auto first = std::exchange(rest, std::stable_partition(rest, level.end(), [&](int n) {
                                         return belongs(tree_.fronts[n]);
                                       }));
      const auto begin = static_cast<Index>(tree_.order.size());
      tree_.order.insert(tree_.order.end(), first, rest);
      return Range{begin, begin + (rest - first)};
    };
    steps_.push_back(
        {take([&](const Front& front) { return front.rows() <= blocking_.small_rows; }),
         take([](const Front& front) { return !front.is_compressed; }),
         take([](const Front&) { return true; }),
         steps_.empty() ? 0 : steps_.back().products_so_far});

    for (const int number : level) {
      Front& front = tree_.fronts[number];
      steps_.back().products_so_far += blocking_.products(front.pivots, front.boundary);
      front.held.*stack_ = push(depth, Room::held(front.pivots, front.boundary, front.strip));
    }
    const Index lasting = tops_[depth % 2];
    for (const int number : level) {
      Front& front = tree_.fronts[number];
      front.scratch.*stack_ = push(
          depth, Room::scratch(front.pivots, front.boundary, blocking_.panel, front.is_compressed));
    }
    tops_[depth % 2] = lasting;
    for (const int child : children_of(level)) {
      const Front& front = tree_.fronts[child];
      tops_[1 - depth % 2] -= Room::held(front.pivots, front.boundary, front.strip).*stack_;
    }
  }

  FrontSchedule& tree_;
  FrontBlocking blocking_;
  Index Room::*stack_;
  std::vector<FrontSchedule::Step> steps_;
  std::array<Index, 2> tops_{};
};

}  // namespace

SharedFrontLoad::SharedFrontLoad(double s, double b, double ranks, double of_child) {
  // Whole blocks are dealt out, and the dense layer holds some panels.
  const double slack = 512 / std::sqrt(ranks);
  const auto part = [&](double m, double n) {
    return smaller(m * n, m * n / ranks + slack * (m + n));
  };
  products = s * (s * s / 6 + s * b + 0.6 * b * b) / ranks;
  factor_entries = part(s, s) + part(s, b);
  update = part(b, b);
  peak_updates = of_child + update + part(s, b) + 2 * smaller(s, slack) * (s + b);
  vectors = 4 * s + 2 * b;
}

FrontSchedule::FrontSchedule(std::vector<Front> given, const FrontBlocking& blocking)
    : fronts(std::move(given)) {
  if (fronts.empty()) return;
  for (auto number = static_cast<int>(fronts.size()); number-- > 1;) {
    fronts[number].next_sibling = std::exchange(fronts[fronts[number].parent].first_child, number);
  }
  for (Front& front : fronts) {
    // The root hands its update on as one tile.
    front.strip = front.parent < 0 ? larger(front.boundary, 1)
                                   : static_cast<int>(blocking.strip(front.boundary));
    front.is_compressed = blocking.compresses(front.pivots, front.boundary);
  }
  factoring = FrontScheduler(*this, blocking, &Room::updates).run(blocking.batch_pivots);
  for (const int number : order) {
    Front& front = fronts[number];
    front.factor = front.is_compressed
                       ? front.scratch.updates +
                             Room::scratch(front.pivots, front.boundary, blocking.panel).updates
                       : factor_entries;
    (front.is_compressed ? compressed_entries : factor_entries) +=
        Index{front.rows()} * front.pivots;
  }
  solving = FrontScheduler(*this, blocking, &Room::vectors).run(blocking.solving_batch_pivots);
}

}  // namespace lytikos
