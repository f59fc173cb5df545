#include "sparse/src/solver/wave_factor.hpp"

#include <lytikos/core/region.hpp>

#include "dense/internal/copy.hpp"
#include "sparse/src/direct/move_columns.hpp"
#include "sparse/src/direct/multifrontal.hpp"
#include "sparse/src/grid/cell_stencil.hpp"
#include "sparse/src/grid/grid_matrix.hpp"
#include "sparse/src/waves/discretization.hpp"

namespace lytikos {
namespace {

/// Sets eight columns to the weights of the cells around each node.
template <class Scalar>
struct WeightsAround {
  CellLattice<Scalar> L;
  Tile<Scalar> columns;

  KOKKOS_FUNCTION void operator()(Index k, Index row) const {
    Scalar weights[8];
    L.around(row / L.ny, row % L.ny, k, weights);
    for (int n = 0; n < 8; ++n) columns(row * L.nz + k, n) = weights[n];
  }
};

template <class Scalar, class Inner, class Exec>
class FrontFactors final : public WaveFactor<Scalar, Exec> {
 public:
  FrontFactors(const Exec& exec, const Slabs& slabs) : slabs_(slabs) {
    const Communicator& comm = slabs.comm();
    comm.collectively([&] {
      layout_.emplace(exec, slabs);
      named_ = dissect(slabs.grid(), comm.rank(), comm.size(),
                       [&](const GridNode& node) { return layout_->slot_of(node); });
    });
    for (const AssemblyTree::Shared& front : named_.tree.shared)
      shared_slots_.push_back(front.slots);
    fronts_.emplace(exec, comm, std::move(named_.tree));
  }

  /// Returns whether there is a factor.
  bool factor(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
              const ProgressCallback& progress) {
    const Index count = H.cells() ? 9 : 1;
    reserve(count);
    move_pivots(exec, H, count);
    std::optional<CellLaplacian<FastComplex, Exec>> tables;
    slabs_.comm().collectively([&] {
      const Extents& grid = slabs_.grid();
      tables.emplace(exec, Box{grid[0], grid[1], grid[2]}, 0, H.scheme().axes(),
                     H.scheme().weights());
    });
    const GridLaplacian laplacian{tables->lattice, count > 1};
    const Array<Real<Inner>, Exec> floors = fill_own(exec, laplacian, layout_->slots(count));
    PivotRules<Inner> rules;
    rules.floors = floors.data();
    const bool exists = fronts_->factor(
        exec, rules,
        [&](std::size_t depth, SharedMatrices<Inner, Exec>& front) {
          fill_shared(exec, laplacian, layout_->slots(count), depth, front);
        },
        progress);
    reserve(1);
    return exists;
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
    fronts_->solve(exec, layout_->slots(b.columns));
    if (adds) layout_->template move<SlotMove::adding_to_slabs>(exec, x, up);
    else layout_->template move<SlotMove::to_slabs>(exec, x, up);
  }

 private:
  /// Brings the `count` numbers that GridLaplacian needs for each node to its slot.
  void move_pivots(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H, Index count) {
    Array<Scalar, Exec> numbers;
    slabs_.comm().collectively(
        [&] { numbers = allocate<Scalar, Exec>("lytikos::pivots", local_size(), count); });
    const auto columns = Tile<Scalar>::contiguous(numbers.data(), local_size(), count);
    H.stencil()->copy_main_diagonal(exec, Array<Scalar, Exec>(columns.data, local_size()));
    if (const CellStencil<Scalar, Exec>* cells = H.cells()) {
      const CellLattice<Scalar>& L = cells->L.lattice;
      for_each_entry("lytikos::weights_around", exec, L.nz, L.planes * L.ny,
                     WeightsAround<Scalar>{L, columns.columns_in({1, count})});
    }
    ColumnScales ones{};
    std::fill_n(ones.of, count, 1);
    layout_->template move<SlotMove::to_slots>(exec, columns, ones);
    exec.fence();
  }

  /// Returns the floors of the pivots.
  Array<Real<Inner>, Exec> fill_own(const Exec& exec, const GridLaplacian& laplacian,
                                    Tile<Inner> diagonal) {
    const FrontSchedule& schedule = fronts_->schedule();
    Array<Real<Inner>, Exec> floors;
    slabs_.comm().collectively([&] {
      const auto unknowns = listed(exec, std::exchange(named_.unknowns, {}));
      floors = allocate<Real<Inner>, Exec>("lytikos::pivots", schedule.pivots());
      for_each_team("lytikos::fill_fronts", exec, schedule.pivots(), 64,
                    FillGridFronts<Inner, Exec>{laplacian, fronts_->tables(),
                                                static_cast<int>(schedule.fronts.size()),
                                                unknowns.data(), diagonal, floors.data()});
      exec.fence();
    });
    return floors;
  }

  void fill_shared(const Exec& exec, const GridLaplacian& laplacian, Tile<Inner> diagonal,
                   std::size_t depth, SharedMatrices<Inner, Exec>& front) const {
    const Communicator& group = front.F11.grid().all();
    const Index pivots = front.F11.rows();
    Array<GridNode, Exec> unknowns;
    Array<int, Exec> slots;
    Array<Inner, Exec> storage;
    group.collectively([&] {
      unknowns = listed(exec, named_.shared_unknowns[depth]);
      slots = listed(exec, shared_slots_[depth]);
      storage = allocate<Inner, Exec>("lytikos::pivots", diagonal.rows, pivots);
    });
    const auto own = Tile<Inner>::contiguous(storage.data(), diagonal.rows, pivots);
    set_to_zero(exec, own);
    for_each_entry("lytikos::front", exec, own.rows, slots.size(),
                   MoveColumns<Inner>{diagonal, own, slots.data()});
    Transport<Exec>(group).sum(exec, group, own.data, own.size());
    front.F11.fill(exec, SharedGridEntries<Inner>{laplacian, unknowns.data(), own, 0});
    front.F21[0].fill(exec, SharedGridEntries<Inner>{laplacian, unknowns.data(), own, pivots});
    exec.fence();
  }

  template <class Item>
  static Array<Item, Exec> listed(const Exec& exec, const std::vector<Item>& items) {
    return copy_to("lytikos::front_tree", exec, items.data(), items.size());
  }

  void reserve(Index columns) const {
    columns_ = 0;
    slabs_.comm().collectively([&] { layout_->reserve(columns); });
    columns_ = columns;
  }

  Slabs slabs_;
  mutable std::optional<SlotLayout<Inner, Exec>> layout_;
  NamedTree<GridNode> named_;
  std::vector<std::vector<int>> shared_slots_;
  mutable std::optional<Multifrontal<Inner, Exec>> fronts_;
  mutable Index columns_ = 0;
};

template <class Inner, class Scalar, class Exec>
std::shared_ptr<const WaveFactor<Scalar, Exec>> factor_in(const Exec& exec,
                                                          const HelmholtzOperator<Scalar, Exec>& H,
                                                          const ProgressCallback& progress) {
  const auto factors = std::make_shared<FrontFactors<Scalar, Inner, Exec>>(exec, H.slabs());
  return factors->factor(exec, H, progress) ? factors : nullptr;
}

}  // namespace

template <class Scalar, class Exec>
auto WaveFactor<Scalar, Exec>::factor(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
                                      bool single, const ProgressCallback& progress)
    -> std::shared_ptr<const WaveFactor> {
  const Region region("lytikos::direct_factor");
  return single ? factor_in<Single<Scalar>>(exec, H, progress)
                : factor_in<Scalar>(exec, H, progress);
}

#define INSTANTIATE(Scalar, Exec) template class WaveFactor<Scalar, Exec>;
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
