// The factor of the subtree that a rank has to itself. Nothing here communicates.
#pragma once

#include <algorithm>
#include <map>

#include <lytikos/core/memory.hpp>

#include "sparse/src/direct/assembly_tree.hpp"
#include "sparse/src/direct/compressed_front.hpp"
#include "sparse/src/direct/front_sweeps.hpp"
#include "sparse/src/direct/lockstep.hpp"

namespace lytikos {

template <class Exec, class Work>
struct FrontByTeam {
  Work work;
  const int* batch;
  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    work(OneTeam<Exec>{team}, work.tables.fronts, batch[team.league_rank()]);
  }
};

template <class Scalar, class Exec>
class Subtree {
 public:
  Subtree(const Exec& exec, AssemblyTree tree, FrontSymmetry symmetry, bool compresses)
      : device_shape_(has_device_shape<Exec>()),
        blocking_(device_shape_, exec.concurrency(), compresses),
        tree_(std::move(tree.fronts), blocking_),
        fronts_(listed(exec, tree_.fronts)),
        order_(listed(exec, tree_.order)),
        places_(listed(exec, tree.places)),
        factor_(allocate<Scalar, Exec>("lytikos::fronts", tree_.factor_entries, symmetry.sides)),
        pivots_(allocate<Pivot<Scalar>, Exec>("lytikos::pivots", tree_.pivots())),
        tables_{fronts_.data(), places_.data(),  factor_.data(), tree_.factor_entries,
                pivots_.data(), blocking_.panel, symmetry} {}

  bool empty() const { return tree_.fronts.empty(); }
  const FrontTables<Scalar>& tables() const { return tables_; }
  const FrontSchedule& schedule() const { return tree_; }
  /// Of the factor, as it is stored.
  double entries() const {
    auto sum = static_cast<double>(factor_.size());
    for (const auto& [number, front] : compressed_) sum += front.entries();
    return sum;
  }
  /// For each unknown of the subtree's boundary, its row in the shared front above.
  const int* in_parent() const { return empty() ? nullptr : tables_.in_parent(tree_.fronts[0]); }

  /// Returns what each side adds to the front above, in its lower triangle. That lasts until
  /// `free_updates`. `progress` may throw.
  std::array<Tile<Scalar>, 2> factor(const Exec& exec, const PivotRules<Scalar>& rules,
                                     const FillCompressed<Scalar>& fill,
                                     const ProgressCallback& progress) {
    if (empty()) return {};
    const int sides = tables_.symmetry.sides;
    if (updates_.size() == 0)
      updates_ = allocate<Scalar, Exec>("lytikos::updates", tree_.stack_size.updates, sides);
    const Queue<Scalar, Exec> queue(exec, Kernels::automatic);
    const FrontElimination<Scalar> elimination{tables_, rules, updates_.data(),
                                               tree_.stack_size.updates};
    FrontElimination<Scalar> on_stack = elimination;
    on_stack.tables.factor = updates_.data();
    on_stack.tables.side_entries = tree_.stack_size.updates;
    compressed_.clear();
    for (const FrontSchedule::Step& step : tree_.factoring) {
      for (Index n = step.compressed.begin; n < step.compressed.end; ++n) {
        const int number = tree_.order[n];
        require_room_for(tree_.fronts[number]);
        fill(number, on_stack.tables);
        compressed_.try_emplace(number, AllThreads<Scalar, Exec>{queue}, on_stack,
                                tree_.fronts.data(), number);
      }
      take("lytikos::eliminate_fronts", queue, step, elimination);
      progress(step.products_so_far / larger(tree_.factoring.back().products_so_far, 1.0));
    }
    exec.fence();
    return {elimination.update_of(tree_.fronts[0], 0).strip_from(0),
            elimination.update_of(tree_.fronts[0], sides - 1).strip_from(0)};
  }
  void free_updates() { updates_ = {}; }

  void reserve(Index columns) {
    stack_ = thin_ = {};
    Index rows = 0;
    for (const Front& front : tree_.fronts)
      rows = larger<Index>(rows, front.is_compressed ? front.rows() : 0);
    thin_ = allocate<Scalar, Exec>("lytikos::front_vectors", rows, columns);
    stack_ = allocate<Scalar, Exec>("lytikos::front_vectors", tree_.stack_size.vectors, columns);
  }

  /// Returns what the subtree adds to the vectors of the front above.
  Tile<Scalar> forward(const Queue<Scalar, Exec>& queue, Tile<Scalar> x, int side) {
    if (empty()) return {};
    const ForwardSweep<Scalar> sweep{{tables_, x, stack_.data(), side}, find_silent(x)};
    for (const FrontSchedule::Step& step : tree_.solving)
      sweep_step("lytikos::forward_sweep", queue, step, sweep);
    return sweep.boundary_of(tree_.fronts[0]);
  }

  void backward(const Queue<Scalar, Exec>& queue, Tile<Scalar> x, int side,
                Tile<Scalar> above) const {
    const BackwardSweep<Scalar> sweep{{tables_, x, stack_.data(), side}, above};
    for (auto step = tree_.solving.rbegin(); step != tree_.solving.rend(); ++step)
      sweep_step("lytikos::backward_sweep", queue, *step, sweep);
  }

 private:
  template <class Item>
  static Array<Item, Exec> listed(const Exec& exec, const std::vector<Item>& items) {
    return copy_to("lytikos::front_tree", exec, items.data(), items.size());
  }

  /// The plan only guessed how well the fronts compress, and a host grants memory that it lacks.
  void require_room_for(const Front& front) const {
    const double bytes =
        1.0 * sizeof(Scalar) * tables_.symmetry.sides * front.pivots * front.rows();
    if (!is_device<Exec> && bytes > 0x1p23 && bytes > free_host_memory())
      throw OutOfMemory("the factor does not fit, because it compresses less than expected");
  }

  /// It leaves out the compressed fronts.
  template <class Work>
  void take(const char* label, const Queue<Scalar, Exec>& queue, const FrontSchedule::Step& step,
            const Work& work) const {
    const Exec& exec = queue.exec();
    if (device_shape_) {
      for_each_team(label, exec, step.small.size(), OneTeam<Exec>::threads,
                    FrontByTeam<Exec, Work>{work, order_.data() + step.small.begin});
      run_in_lockstep(label, queue, tree_.fronts, tree_.order.data() + step.large.begin,
                      order_.data() + step.large.begin, step.large.size(), work);
    } else if constexpr (!is_device<Exec>) {
      for_each_share(label, exec, step.small, threads_for(exec, step.small.size()),
                     [&](Range share, Index) {
                       for (Index n = share.begin; n < share.end; ++n)
                         work(OneThread(), tree_.fronts.data(), tree_.order[n]);
                     });
      for (Index n = step.large.begin; n < step.large.end; ++n)
        work(AllThreads<Scalar, Exec>{queue}, tree_.fronts.data(), tree_.order[n]);
    }
  }

  template <class Sweep>
  void sweep_step(const char* label, const Queue<Scalar, Exec>& queue,
                  const FrontSchedule::Step& step, const Sweep& sweep) const {
    take(label, queue, step, sweep);
    for (Index n = step.compressed.begin; n < step.compressed.end; ++n) {
      const int number = tree_.order[n];
      sweep.run(
          AllThreads<Scalar, Exec>{queue}, tree_.fronts.data(), number,
          typename CompressedFront<Scalar, Exec>::Panels{compressed_.at(number), thin_.data()});
    }
  }

  /// A few point sources leave most of the forward sweep with nothing to do. A device would have to
  /// be waited for to tell.
  const char* find_silent(Tile<Scalar> x) {
    if (device_shape_) return nullptr;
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

  bool device_shape_;
  FrontBlocking blocking_;
  FrontSchedule tree_;
  Array<Front, Exec> fronts_;
  Array<int, Exec> order_, places_;
  Array<Scalar, Exec> factor_, updates_, stack_, thin_;
  std::map<int, CompressedFront<Scalar, Exec>> compressed_;
  Array<Pivot<Scalar>, Exec> pivots_;
  FrontTables<Scalar> tables_;
  std::vector<char> silent_;
};

}  // namespace lytikos
