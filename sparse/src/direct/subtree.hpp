// The factor of the subtree that a rank has to itself. Nothing here communicates.
#pragma once

#include <algorithm>

#include "sparse/src/direct/assembly_tree.hpp"
#include "sparse/src/direct/front_steps.hpp"

namespace lytikos {

template <class Exec, class Work>
struct FrontByTeam {
  Work work;
  const int* batch;
  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    work(OneTeam<Exec>{team}, work.tables.fronts, batch[team.league_rank()]);
  }
};

template <class Scalar, class Entries, class Exec>
class Subtree {
  using Unknown = typename Entries::Unknown;

 public:
  Subtree(const Exec& exec, AssemblyTree<Unknown> tree, const FrontBlocking& blocking)
      : tree_(std::move(tree.fronts), blocking),
        unknowns_(std::move(tree.unknowns)),
        fronts_(listed(exec, tree_.fronts)),
        order_(listed(exec, tree_.order)),
        places_(listed(exec, tree.places)),
        factor_(allocate<Scalar, Exec>("lytikos::fronts", tree_.factor_entries)),
        tables_{fronts_.data(), places_.data(), factor_.data(), blocking.panel} {}

  bool empty() const { return tree_.fronts.empty(); }
  /// For each unknown of the subtree's boundary, its row in the shared front above.
  const int* in_parent() const { return empty() ? nullptr : tables_.in_parent(tree_.fronts[0]); }

  /// What the subtree adds to the front above, in its lower triangle.
  struct Update {
    Array<Scalar, Exec> storage;
    Tile<Scalar> tile;
  };

  /// `diagonal` is that of the matrix, by slots. `progress` may throw.
  Update factor(const Exec& exec, const Entries& entries, Tile<Scalar> diagonal,
                const ProgressCallback& progress) {
    if (empty()) return {};
    const auto unknowns = listed(exec, std::exchange(unknowns_, {}));
    const auto stack = allocate<Scalar, Exec>("lytikos::updates", tree_.stack_size.updates);
    const auto swaps = allocate<Index, Exec>("lytikos::pivots", tables_.panel);
    const Queue<Scalar, Exec> queue(exec, Kernels::automatic);
    const FrontElimination<Scalar, Entries> elimination{tables_, entries, unknowns.data(), diagonal,
                                                        stack.data()};
    for (const FrontSchedule::Step& step : tree_.steps) {
      take("lytikos::eliminate_fronts", {queue, swaps.data()}, step, elimination);
      progress(step.products_so_far / tree_.steps.back().products_so_far);
    }
    exec.fence();
    return {stack, elimination.update_of(tree_.fronts[0])};
  }

  void reserve(Index columns) {
    stack_ = {};
    stack_ = allocate<Scalar, Exec>("lytikos::front_vectors", tree_.stack_size.vectors, columns);
  }

  /// Returns what the subtree adds to the vectors of the front above.
  Tile<Scalar> forward(const Queue<Scalar, Exec>& queue, Tile<Scalar> x) {
    if (empty()) return {};
    const ForwardSweep<Scalar> sweep{{tables_, x, stack_.data(), find_silent(x)}};
    for (const FrontSchedule::Step& step : tree_.steps)
      take("lytikos::forward_sweep", {queue}, step, sweep);
    return sweep.boundary_of(tree_.fronts[0]);
  }

  void backward(const Queue<Scalar, Exec>& queue, Tile<Scalar> x, Tile<Scalar> above) const {
    const BackwardSweep<Scalar> sweep{{tables_, x, stack_.data(), nullptr}, above};
    for (auto step = tree_.steps.rbegin(); step != tree_.steps.rend(); ++step)
      take("lytikos::backward_sweep", {queue}, *step, sweep);
  }

 private:
  template <class Item>
  static Array<Item, Exec> listed(const Exec& exec, const std::vector<Item>& items) {
    return copy_to("lytikos::front_tree", exec, items.data(), items.size());
  }

  template <class Work>
  void take(const char* label, const WholeSpace<Scalar, Exec>& space,
            const FrontSchedule::Step& step, const Work& work) const {
    const Exec& exec = space.queue.exec();
    if (has_device_shape<Exec>()) {
      for_each_team(label, exec, step.small.size(), OneTeam<Exec>::threads,
                    FrontByTeam<Exec, Work>{work, order_.data() + step.small.begin});
    } else if constexpr (!is_device<Exec>) {
      for_each_share(label, exec, step.small, threads_for(exec, step.small.size()),
                     [&](Range share, Index) {
                       for (Index n = share.begin; n < share.end; ++n)
                         work(OneThread(), tree_.fronts.data(), tree_.order[n]);
                     });
    }
    for (Index n = step.large.begin; n < step.large.end; ++n)
      work(space, tree_.fronts.data(), tree_.order[n]);
  }

  /// A few point sources leave most of the forward sweep with nothing to do. A device would have to
  /// be waited for to tell.
  const char* find_silent(Tile<Scalar> x) {
    if (has_device_shape<Exec>()) return nullptr;
    silent_.assign(tree_.fronts.size(), 1);
    silent_[0] = 0;
    for (auto number = static_cast<int>(silent_.size()); number-- > 1;) {
      const Front& front = tree_.fronts[number];
      for (int row = 0; silent_[number] && row < front.pivots; ++row) {
        const Scalar* const column = &x(0, tables_.slots(front)[row]);
        silent_[number] =
            std::all_of(column, column + x.rows, [](Scalar v) { return abs1(v) == 0; });
      }
      if (!silent_[number]) silent_[front.parent] = 0;
    }
    return silent_.data();
  }

  FrontSchedule tree_;
  std::vector<Unknown> unknowns_;
  Array<Front, Exec> fronts_;
  Array<int, Exec> order_, places_;
  Array<Scalar, Exec> factor_, stack_;
  FrontTables<Scalar> tables_;
  std::vector<char> silent_;
};

}  // namespace lytikos
