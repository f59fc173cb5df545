// A large front whose W is kept in block low-rank form. It is eliminated in dense columns on the
// stack, and each panel is compressed as soon as it is final. A host then takes the second W of
// each W D Wᵀ in that form, which saves most of the work. A device gains more by a few large
// products.
#pragma once

#include "sparse/src/direct/front_elimination.hpp"
#include "sparse/src/direct/low_rank_panel.hpp"

namespace lytikos {

template <class Scalar, class Exec>
class CompressedFront {
  using Executor = AllThreads<Scalar, Exec>;
  /// The columns of the low-rank terms that are subtracted in one product.
  static constexpr Index depth = 384;

 public:
  /// `elimination` has the front's dense columns in its tables.
  CompressedFront(const Executor& executor, const FrontElimination<Scalar>& elimination,
                  const Front* fronts, int number)
      : front_(fronts[number]),
        panel_(elimination.tables.panel),
        squares_(allocate<Scalar, Exec>("lytikos::fronts", panel_ * front_.pivots,
                                        elimination.tables.symmetry.sides)) {
    const Exec& exec = executor.queue.exec();
    const auto workspace = allocate<Scalar, Exec>(
        "lytikos::front_workspace", front_.rows() + 2 * panel_, larger(2 * panel_, depth));
    const bool is_dense = has_device_shape<Exec>();
    if (is_dense) elimination(executor, fronts, number);
    else elimination.assemble(executor, fronts, number);
    const int sides = elimination.tables.symmetry.sides;
    std::vector<Range> blocks;
    cut_into(blocks, {0, front_.pivots}, panel_);
    cut_into(blocks, {front_.pivots, front_.rows()}, panel_);
    for (const Range columns : blocks) {
      for (int side = 0; side < sides && !is_dense; ++side)
        subtract_panels(executor, elimination, side, columns, workspace.data());
      if (columns.begin >= front_.pivots) continue;
      if (!is_dense) elimination.eliminate_panel(executor, front_, columns.begin, columns.size());
      std::vector<Range> below;
      for (const Range rows : blocks) {
        if (rows.begin >= columns.end)
          below.push_back({rows.begin - columns.end, rows.end - columns.end});
      }
      for (int side = 0; side < sides; ++side) {
        const Tile<Scalar> F = elimination.tables.factor_of(front_, side);
        executor.each(columns.size(), columns.size(),
                      MoveColumns<Scalar>{F.at(columns, columns), square(side, columns.begin)});
        panels_[side].emplace_back(exec, F.at({columns.end, F.rows}, columns), below,
                                   elimination.rules.compression, workspace.data());
      }
    }
    exec.fence();
  }

  Index entries() const {
    auto sum = static_cast<Index>(squares_.size());
    for (const auto& side : panels_) {
      for (const LowRankPanel<Scalar, Exec>& panel : side) sum += panel.entries();
    }
    return sum;
  }

  /// What a sweep needs, as DensePanels has it. `workspace` has room for the front's vectors.
  struct Panels {
    const CompressedFront& front;
    Scalar* workspace;

    Tile<Scalar> square(int side, Index first) const { return front.square(side, first); }
    void subtract_product(const Executor& executor, ProductForm form, Tile<Scalar> c,
                          Tile<Scalar> a, int side, Index first) const {
      front.panels_[side][first / front.panel_].subtract_product(executor.queue, form, c, a,
                                                                 workspace);
    }
  };

 private:
  Tile<Scalar> square(int side, Index first) const {
    const Index width = smaller(panel_, front_.pivots - first);
    return {squares_.data() + (side * Index{front_.pivots} + first) * panel_, width, width, width};
  }

  /// Takes W D Wᵀ of the panels so far from a block of `columns`. With U V for the block's rows of
  /// one panel, that is (W D Vᵀ) Uᵀ.
  void subtract_panels(const Executor& executor, const FrontElimination<Scalar>& elimination,
                       int side, Range columns, Scalar* workspace) const {
    const FrontTables<Scalar>& tables = elimination.tables;
    const Range rows{columns.begin, front_.rows()};
    const auto left = Tile<Scalar>::contiguous(workspace, rows.size(), depth),
               right = Tile<Scalar>::contiguous(left.data + left.size(), columns.size(), depth);
    Index used = 0, first = 0;
    const auto subtract_terms = [&] {
      subtract(executor, elimination, side, columns, left.columns_in({0, used}),
               right.columns_in({0, used}));
      used = 0;
    };
    for (const LowRankPanel<Scalar, Exec>& panel : panels_[tables.symmetry.other(side)]) {
      const Range pivots =
          Range{0, front_.pivots}.piece(std::exchange(first, first + panel_), panel_);
      const LowRankBlock& block = *std::partition_point(
          panel.blocks().begin(), panel.blocks().end(),
          [&](const auto& one) { return pivots.end + one.rows.begin < columns.begin; });
      const Index rank = block.in_V.size();
      if (rank == 0) continue;
      const Tile<Scalar> W = tables.factor_of(front_, side).at(rows, pivots),
                         Y = Tile<Scalar>::contiguous(right.data + right.size(), rank, W.columns);
      executor.each(
          rank, W.columns,
          TimesPivots<Scalar>{panel.view().V_of(block), Y,
                              tables.pivots + front_.first_pivot + pivots.begin, tables.symmetry});
      if (block.U < 0) {
        subtract(executor, elimination, side, columns, W, Y);
        continue;
      }
      if (used + rank > depth) subtract_terms();
      const Range place{used, used + rank};
      used = place.end;
      executor.multiply({ProductForm::assign_transposed, left.columns_in(place), W, Y});
      executor.each(right.rows, rank,
                    MoveColumns<Scalar>{panel.view().U_of(block), right.columns_in(place)});
      if (tables.symmetry.hermitian)
        executor.each(right.rows, rank, ConjugateEntries<Scalar>{right.columns_in(place)});
    }
    if (used > 0) subtract_terms();
  }

  /// Takes a bᵀ from some `columns` of the front or of its update, from their diagonal down.
  void subtract(const Executor& executor, const FrontElimination<Scalar>& elimination, int side,
                Range columns, Tile<Scalar> a, Tile<Scalar> b) const {
    if (columns.begin < front_.pivots) {
      const Tile<Scalar> F = elimination.tables.factor_of(front_, side);
      return executor.multiply(
          {ProductForm::subtract_transposed, F.at({columns.begin, F.rows}, columns), a, b});
    }
    for (Index done = 0; done < columns.size();) {
      const Index column = columns.begin - front_.pivots + done, within = column % front_.strip;
      const Tile<Scalar> S = elimination.update_of(front_, side).strip_from(column - within);
      const Range some{done, smaller(columns.size(), done + S.columns - within)};
      executor.multiply({ProductForm::subtract_transposed,
                         S.at({within, S.rows}, {within, within + some.size()}),
                         a.rows_in({done, a.rows}), b.rows_in(some)});
      done = some.end;
    }
  }

  Front front_;
  Index panel_;
  /// The T of each panel, and the W below it, for each side.
  Array<Scalar, Exec> squares_;
  std::array<std::vector<LowRankPanel<Scalar, Exec>>, 2> panels_;
};

}  // namespace lytikos
