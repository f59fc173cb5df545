// The multifrontal factorization of a symmetric matrix. Each rank factors a subtree of its own.
// Then the ranks that share a front factor it together, in ever larger groups, up to the root.
#pragma once

#include "sparse/src/direct/shared_front.hpp"
#include "sparse/src/direct/subtree.hpp"

namespace lytikos {

/// `Entries` is the source of the matrix, which kernels copy and call. It has:
/// - the type `Unknown`, by which an AssemblyTree names rows;
/// - `off_diagonal(a, pivot, of_pivot)`, the entry that joins two unknowns;
/// - `size_of_row(pivot, of_pivot)`, beside which a pivot counts as tiny.
///
/// `of_pivot` points to the numbers that `factor` was given for that unknown.
///
/// Vectors have a column for each slot, and a row for each right-hand side. All calls are
/// collective.
template <class Scalar, class Entries, class Exec>
class Multifrontal {
 public:
  Multifrontal(const Exec& exec, const Communicator& comm,
               AssemblyTree<typename Entries::Unknown> tree)
      : comm_(comm) {
    together([&] {
      Communicator group = comm;
      for (const auto& front : tree.shared) {
        shared_.emplace_back(exec, group, front.rows, front.slots);
        group = group.split(front.child, comm.rank());
      }
    });
    comm.collectively([&] {
      std::vector<int> below_root;
      if (!tree.fronts.empty()) {
        const auto first = tree.places.begin() + tree.fronts[0].pivots;
        below_root.assign(first, first + tree.fronts[0].boundary);
      }
      for (std::size_t depth = 0; depth < shared_.size(); ++depth) {
        const std::vector<int>& rows =
            depth + 1 < shared_.size() ? tree.shared[depth + 1].rows.in_parent : below_root;
        child_pivots_.push_back(
            std::lower_bound(rows.begin(), rows.end(), tree.shared[depth].rows.pivots()) -
            rows.begin());
      }
      subtree_.emplace(exec, std::move(tree),
                       FrontBlocking(has_device_shape<Exec>(), exec.concurrency()));
    });
  }

  /// Factors the matrix. `diagonal` has a column for each slot: the entry on the main diagonal, and
  /// below it any numbers that `entries` needs. It may be called once. Returns false if a shared
  /// front is singular. A tiny pivot of any other front is raised.
  bool factor(const Exec& exec, const Entries& entries, Tile<Scalar> diagonal,
              const ProgressCallback& progress) {
    typename Subtree<Scalar, Entries, Exec>::Update own;
    comm_.collectively([&] {
      own = subtree_->factor(exec, entries, diagonal, [&](double share) {
        comm_.check_own_interrupt();
        if (progress) progress(share);
      });
    });

    const BlockCyclic whole{own.tile.rows, larger<Index>(own.tile.rows, 1)};
    ChildUpdate<Scalar> child{own.tile, whole, whole, subtree_->in_parent()};
    std::optional<MatrixOn<Scalar, Exec>> update;
    bool failed = false;
    for (auto depth = static_cast<Index>(comm_.max(shared_.size())); depth-- > 0;) {
      together([&] {
        if (depth >= static_cast<Index>(shared_.size())) return;
        auto& front = shared_[depth];
        child.pivots = child_pivots_[depth];
        auto assembled = front.assemble(exec, entries, diagonal, child);
        own = {};
        update.reset();
        update.emplace(front.eliminate(exec, std::move(assembled)));
        child = {update->tile(), update->distribution().rows(), update->distribution().columns(),
                 front.in_parent()};
        failed = failed || front.failed();
      });
    }
    return !comm_.any(failed);
  }

  /// Overwrites the right-hand sides `x` with the solutions.
  void solve(const Exec& exec, Tile<Scalar> x) {
    if (x.rows > right_hand_sides_) reserve(x.rows);
    const Queue<Scalar, Exec> queue(exec, Kernels::automatic);
    Tile<Scalar> handed = subtree_->forward(queue, x);
    const int* rows = subtree_->in_parent();
    for (auto front = shared_.rbegin(); front != shared_.rend(); ++front) {
      handed = front->forward(queue, x, handed, rows);
      rows = front->in_parent();
    }
    together([&] {
      for (auto& front : shared_) handed = front.backward(queue, x, handed);
    });
    subtree_->backward(queue, x, handed);
  }

 private:
  /// For work in which groups of ranks communicate, and each throws as one.
  void together(const std::function<void()>& work) const { comm_.collectively(work); }

  void reserve(Index right_hand_sides) {
    right_hand_sides_ = 0;
    together([&] {
      for (auto& front : shared_) front.reserve(right_hand_sides);
    });
    comm_.collectively([&] { subtree_->reserve(right_hand_sides); });
    right_hand_sides_ = right_hand_sides;
  }

  Communicator comm_;
  std::optional<Subtree<Scalar, Entries, Exec>> subtree_;
  /// From the root down.
  std::vector<SharedFront<Scalar, Entries, Exec>> shared_;
  /// For each of those, how many of its pivots lie in the boundary of this rank's child of it.
  std::vector<Index> child_pivots_;
  Index right_hand_sides_ = 0;
};

}  // namespace lytikos
