#include "sparse/src/grid/grid_factor.hpp"

#include <lytikos/core/region.hpp>

#include "dense/internal/copy.hpp"
#include "sparse/src/direct/move_columns.hpp"
#include "sparse/src/direct/multifrontal.hpp"

namespace lytikos {
namespace {

template <class Scalar, class Inner, class Exec>
class FrontFactors final : public GridFactor<Scalar, Exec> {
 public:
  FrontFactors(const Exec& exec, const Slabs& slabs, bool compresses)
      : slabs_(slabs), compresses_(compresses) {
    const Communicator& comm = slabs.comm();
    comm.collectively([&] {
      layout_.emplace(exec, slabs);
      named_ = dissect(slabs.grid(), comm.rank(), comm.size(), compresses,
                       [&](const GridNode& node) { return layout_->slot_of(node); });
    });
    for (const AssemblyTree::Shared& front : named_.tree.shared)
      shared_slots_.push_back(front.slots);
    fronts_.emplace(exec, comm, std::move(named_.tree), FrontSymmetry(), compresses);
  }

  bool can_factor_again(const Slabs& slabs, bool compresses) const {
    return keeps_analysis_ && compresses == compresses_ && slabs.grid() == slabs_.grid() &&
           slabs.local_size() == local_size();
  }

  /// Returns whether there is a factor.
  bool factor(const Exec& exec, GridMatrix<Scalar, Exec> matrix, const GridFactorOptions& options) {
    const auto count = static_cast<Index>(matrix.entries.numbers);
    reserve(count);
    ColumnScales ones{};
    std::fill_n(ones.of, count, 1);
    layout_->template move<SlotMove::to_slots>(
        exec, Tile<Scalar>::contiguous(matrix.numbers.data(), local_size(), count), ones);
    exec.fence();
    matrix.numbers = {};

    const FrontSchedule& schedule = fronts_->schedule();
    const Tile<Inner> numbers = layout_->slots(count);
    Array<Real<Inner>, Exec> floors;
    const auto fill = [&](const FrontTables<Inner>& tables, Range fronts, Index pivots,
                          bool is_compressed) {
      for_each_team(
          "lytikos::fill_fronts", exec, pivots, 64,
          FillGridFronts<Inner, Exec>{matrix.entries, tables, static_cast<int>(fronts.begin),
                                      static_cast<int>(fronts.size()), is_compressed,
                                      unknowns_.data(), numbers, floors.data()});
    };
    slabs_.comm().collectively([&] {
      if (!keeps_analysis_) unknowns_ = listed(exec, std::exchange(named_.unknowns, {}));
      keeps_analysis_ = options.keeps_analysis;
      floors = allocate<Real<Inner>, Exec>("lytikos::pivots", schedule.pivots());
      fill(fronts_->tables(), {0, static_cast<Index>(schedule.fronts.size())}, schedule.pivots(),
           /*is_compressed=*/false);
      exec.fence();
      if (!compresses_ && !keeps_analysis_) unknowns_ = {};
    });
    PivotRules<Inner> rules;
    rules.floors = floors.data();
    rules.compression = options.compression;
    const bool exists = fronts_->factor(
        exec, rules,
        {[&](int front, const FrontTables<Inner>& tables) {
           fill(tables, {front, front + 1}, schedule.fronts[front].pivots, /*is_compressed=*/true);
         },
         [&](std::size_t depth, SharedMatrices<Inner, Exec>& front) {
           fill_shared(exec, matrix.entries, numbers, depth, front);
         }},
        options.progress);
    if (!keeps_analysis_) unknowns_ = {};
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
  void fill_shared(const Exec& exec, const GridEntries& entries, Tile<Inner> diagonal,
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
    front.F11.fill(exec, SharedGridEntries<Inner>{entries, unknowns.data(), own, 0});
    front.F21[0].fill(exec, SharedGridEntries<Inner>{entries, unknowns.data(), own, pivots});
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
  bool compresses_, keeps_analysis_ = false;
  Array<GridNode, Exec> unknowns_;
  mutable std::optional<SlotLayout<Inner, Exec>> layout_;
  NamedTree<GridNode> named_;
  std::vector<std::vector<int>> shared_slots_;
  mutable std::optional<Multifrontal<Inner, Exec>> fronts_;
  mutable Index columns_ = 0;
};

template <class Inner, class Scalar, class Exec>
std::shared_ptr<const GridFactor<Scalar, Exec>> factor_in(
    const Exec& exec, const Slabs& slabs, GridMatrix<Scalar, Exec> matrix,
    const GridFactorOptions& options, std::shared_ptr<const Operator<Scalar, Exec>> spent) {
  using Factors = FrontFactors<Scalar, Inner, Exec>;
  const bool compresses = options.compression > 0;
  auto factors = std::const_pointer_cast<Factors>(std::dynamic_pointer_cast<const Factors>(spent));
  spent = nullptr;
  if (slabs.comm().any(factors.use_count() != 1 || !factors->can_factor_again(slabs, compresses))) {
    factors = nullptr;
    factors = std::make_shared<Factors>(exec, slabs, compresses);
  }
  return factors->factor(exec, std::move(matrix), options) ? factors : nullptr;
}

}  // namespace

template <class Scalar, class Exec>
auto GridFactor<Scalar, Exec>::factor(const Exec& exec, const Slabs& slabs,
                                      GridMatrix<Scalar, Exec> matrix,
                                      const GridFactorOptions& options,
                                      std::shared_ptr<const Operator<Scalar, Exec>> spent)
    -> std::shared_ptr<const GridFactor> {
  const Region region("lytikos::direct_factor");
  return options.single
             ? factor_in<Single<Scalar>>(exec, slabs, std::move(matrix), options, std::move(spent))
             : factor_in<Scalar>(exec, slabs, std::move(matrix), options, std::move(spent));
}

#define INSTANTIATE(Scalar, Exec) template class GridFactor<Scalar, Exec>;
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
