// Each rank factors a box of its own. Then the ranks whose boxes a separator parts factor that
// front together, in ever larger groups, up to the whole grid.
#include "sparse/src/direct/multifrontal.hpp"

#include <lytikos/core/region.hpp>

#include "sparse/src/direct/shared_front.hpp"
#include "sparse/src/direct/subtree.hpp"
#include "sparse/src/helmholtz/discretization.hpp"
#include "sparse/src/stencil/wide_stencil.hpp"

namespace lytikos {
namespace {

template <class Scalar, class Inner, class Exec>
class FrontFactors final : public Multifrontal<Scalar, Exec> {
 public:
  FrontFactors(const Exec& exec, const Slabs& slabs) : slabs_(slabs) {
    const Communicator& comm = slabs.comm();
    const Branch branch(slabs.grid(), comm.rank(), comm.size());
    comm.collectively([&] { layout_.emplace(exec, slabs); });
    FrontNodes front;
    Communicator group = comm;
    Index pivots_above = 0;
    const auto descend = [&](const Cuboid& box, const Cuboid& separator) {
      front = box.size() > 0 ? FrontNodes(slabs.grid(), box, separator, front.nodes) : FrontNodes();
      const std::vector<int>& rows = front.in_parent;
      pivots_in_parent_.push_back(std::lower_bound(rows.begin(), rows.end(), pivots_above) -
                                  rows.begin());
      pivots_above = separator.size();
    };
    together([&] {
      for (const auto& [box, ranks, separator] : branch.shared) {
        descend(box, separator);
        std::vector<int> slots;
        if (comm.rank() == ranks.begin)
          separator.for_each_node(
              [&](const GridNode& node) { slots.push_back(layout_->slot_of(node)); });
        shared_.emplace_back(exec, group, front, slots);
        group = group.split(ranks.share(0, 2).contains(comm.rank()), comm.rank());
      }
    });
    comm.collectively([&] {
      const FrontBlocking blocking(has_device_shape<Exec>(), exec.concurrency());
      subtree_.emplace(exec,
                       FrontTree(slabs.grid(), branch.own, front.nodes, blocking,
                                 [&](const GridNode& node) { return layout_->slot_of(node); }),
                       blocking);
      descend(branch.own, {});
    });
  }

  /// Returns whether there is a factor.
  bool factor(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
              const ProgressCallback& progress) {
    const Communicator& comm = slabs_.comm();
    reserve(1);
    const Array<Scalar, Exec> on_slabs = H.diagonal(exec);
    layout_->template move<SlotMove::to_slots>(
        exec, Tile<Scalar>::contiguous(on_slabs.data(), local_size(), 1), {{1}});
    const Tile<Inner> diagonal = layout_->slots(1);

    std::optional<WideLaplacian<Kokkos::complex<double>, Exec>> tables;
    typename Subtree<Inner, Exec>::Update own;
    comm.collectively([&] {
      const Extents& grid = slabs_.grid();
      tables.emplace(exec, Box{grid[0], grid[1], grid[2]}, 0, H.scheme().axes(),
                     H.scheme().weights());
      own = subtree_->factor(exec, {tables->lattice}, diagonal.data, [&](double share) {
        comm.check_own_interrupt();
        if (progress) progress(share);
      });
    });

    const BlockCyclic whole{own.tile.rows, larger<Index>(own.tile.rows, 1)};
    ChildUpdate<Inner> child{own.tile, whole, whole, subtree_->in_parent()};
    std::optional<MatrixOn<Inner, Exec>> update;
    bool failed = false;
    for (auto depth = static_cast<Index>(comm.max(shared_.size())); depth-- > 0;) {
      together([&] {
        if (depth >= static_cast<Index>(shared_.size())) return;
        SharedFront<Inner, Exec>& front = shared_[depth];
        child.pivots = pivots_in_parent_[depth + 1];
        auto assembled = front.assemble(exec, {tables->lattice}, diagonal, child);
        own = {};
        update.reset();
        update.emplace(front.eliminate(exec, std::move(assembled)));
        child = {update->tile(), update->distribution().rows(), update->distribution().columns(),
                 front.in_parent()};
        failed = failed || front.failed();
      });
    }
    return !comm.any(failed);
  }

  Index local_size() const override { return slabs_.local_size(); }

  void solve(const Exec& exec, Tile<Scalar> b, const std::vector<double>& sizes, Tile<Scalar> x,
             bool adds) const override {
    const Region region("lytikos::direct_solve");
    slabs_.comm().check_interrupt();
    if (b.columns > columns_) reserve(b.columns);
    ColumnScales down{}, up{};
    for (Index j = 0; j < b.columns; ++j) {
      up.of[j] = sizes[j] == 0 ? 0 : larger(sizes[j], smallest_normal<double>);
      down.of[j] = sizes[j] == 0 ? 0 : 1 / up.of[j];
    }
    layout_->template move<SlotMove::to_slots>(exec, b, down);

    const Queue<Inner, Exec> queue(exec, Kernels::automatic);
    const Tile<Inner> slots = layout_->slots(b.columns);
    Tile<Inner> handed = subtree_->forward(queue, slots);
    const int* rows = subtree_->in_parent();
    for (auto front = shared_.rbegin(); front != shared_.rend(); ++front) {
      handed = front->forward(queue, slots, handed, rows);
      rows = front->in_parent();
    }
    together([&] {
      for (SharedFront<Inner, Exec>& front : shared_) handed = front.backward(queue, slots, handed);
    });
    subtree_->backward(queue, slots, handed);

    if (adds) layout_->template move<SlotMove::adding_to_slabs>(exec, x, up);
    else layout_->template move<SlotMove::to_slabs>(exec, x, up);
  }

 private:
  /// For work in which groups of ranks communicate, and each throws as one.
  void together(const std::function<void()>& work) const { slabs_.comm().collectively(work); }

  void reserve(Index columns) const {
    columns_ = 0;
    together([&] {
      for (SharedFront<Inner, Exec>& front : shared_) front.reserve(columns);
    });
    slabs_.comm().collectively([&] {
      layout_->reserve(columns);
      subtree_->reserve(columns);
    });
    columns_ = columns;
  }

  Slabs slabs_;
  mutable std::optional<SlotLayout<Inner, Exec>> layout_;
  mutable std::optional<Subtree<Inner, Exec>> subtree_;
  /// From the whole grid down.
  mutable std::vector<SharedFront<Inner, Exec>> shared_;
  /// For each of those and then for the subtree, how much of its boundary are its parent's pivots.
  std::vector<Index> pivots_in_parent_;
  mutable Index columns_ = 0;
};

template <class Inner, class Scalar, class Exec>
std::shared_ptr<const Multifrontal<Scalar, Exec>> factor_in(
    const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H, const ProgressCallback& progress) {
  const auto factors = std::make_shared<FrontFactors<Scalar, Inner, Exec>>(exec, H.slabs());
  return factors->factor(exec, H, progress) ? factors : nullptr;
}

}  // namespace

template <class Scalar, class Exec>
auto Multifrontal<Scalar, Exec>::factor(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
                                        bool single, const ProgressCallback& progress)
    -> std::shared_ptr<const Multifrontal> {
  const Region region("lytikos::direct_factor");
  return single ? factor_in<Single<Scalar>>(exec, H, progress)
                : factor_in<Scalar>(exec, H, progress);
}

#define INSTANTIATE(Scalar, Exec) template class Multifrontal<Scalar, Exec>;
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
