// The elimination of one front, by any executor. It looks left, in panels. For each side:
//
//   F₁₁, F₂₁ −= W D Wᵀ      with the panels before
//   T₁ᵀ F₁₁ T₀ = D          pivoting within the square; T takes the place of F₁₁
//   W = F₂₁ T D⁻¹
//
// The update of the boundary, S −= W D Wᵀ, follows the last panel. In each W D Wᵀ, the second W is
// that of the other side. Since T is stored and not its inverse, a solve needs only products.
#pragma once

#include "sparse/src/direct/front_product.hpp"
#include "sparse/src/direct/move_columns.hpp"
#include "sparse/src/direct/panel_pivots.hpp"

namespace lytikos {

/// The lower triangle of an update, in strips of columns. Each strip starts at its own diagonal.
template <class Scalar>
struct FrontUpdate {
  Scalar* data;
  int order, strip;

  KOKKOS_FUNCTION Tile<Scalar> strip_from(Index left) const {
    return {data + left * order - left * (left - strip) / 2, order - left,
            smaller<Index>(strip, order - left), larger<Index>(order - left, 1)};
  }
  /// Where row 0 of a column would be.
  KOKKOS_FUNCTION Scalar* column(int j) const {
    const int left = j / strip * strip;
    return &strip_from(left)(-left, j - left);
  }
};

template <class Scalar>
struct ClearUpdate {
  FrontUpdate<Scalar> update;

  struct Column {
    Scalar* entries;
    KOKKOS_FUNCTION void operator()(Index i) const { entries[i] = Scalar(); }
  };
  KOKKOS_FUNCTION Column operator()(Index j) const { return {update.column(j)}; }
};

/// Adds a child's update to the pivots' columns of its parent, and to the parent's update.
template <class Scalar>
struct ExtendAdd {
  FrontUpdate<Scalar> child;
  const int* rows;
  Tile<Scalar> columns;
  FrontUpdate<Scalar> update;

  struct Column {
    const Scalar* from;
    Scalar* to;
    const int* rows;
    KOKKOS_FUNCTION void operator()(Index i) const { to[rows[i]] += from[i]; }
  };
  KOKKOS_FUNCTION Column operator()(Index j) const {
    const int pivots = static_cast<int>(columns.columns), column = rows[j];
    return {child.column(j),
            column < pivots ? &columns(0, column) : update.column(column - pivots) - pivots, rows};
  }
};

/// Y = W D, as the other side sees it.
template <class Scalar>
struct TimesPivots {
  Tile<Scalar> W, Y;
  const Pivot<Scalar>* pivots;
  FrontSymmetry symmetry;

  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    const Pivot<Scalar>& pivot = pivots[j];
    Y(i, j) = symmetry.mirror(W(i, j) * pivot.own +
                              W(i, j + pivot.partner) * symmetry.mirror(pivot.other));
  }
};

/// W = Y D⁻¹.
template <class Scalar>
struct OverPivots {
  Tile<Scalar> Y, W;
  const Pivot<Scalar>* pivots;
  FrontSymmetry symmetry;

  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    const Pivot<Scalar>& pivot = pivots[j];
    W(i, j) = Y(i, j) * pivot.inverse_own +
              Y(i, j + pivot.partner) * symmetry.mirror(pivot.inverse_other);
  }
};

/// Notes the terms W D Wᵀ that exceed a limit. It looks at a run of rows.
template <class Scalar>
struct NoteGrowth {
  static constexpr Index run = 64;
  Tile<Scalar> W, Y;
  Pivot<Scalar>* pivots;
  Real<Scalar> limit;

  KOKKOS_FUNCTION void operator()(Index part, Index j) const {
    const int partner = pivots[j].partner;
    const auto term = [&](Index i) {
      return abs1(W(i, j)) * (abs1(Y(i, j)) + abs1(Y(i, j + partner))) / 2;
    };
    const Index end = smaller((part + 1) * run, W.rows);
    int exceeding = 0;
    for (Index i = part * run; i < end; ++i) exceeding += term(i) > limit;
    for (Index i = part * run; exceeding > 0 && i < end; ++i) {
      if (term(i) > limit) Kokkos::atomic_fetch_max(&pivots[j].growth, static_cast<float>(term(i)));
    }
  }
};

template <class Scalar>
struct FrontElimination {
  FrontTables<Scalar> tables;
  PivotRules<Scalar> rules;
  Scalar* stack;
  /// The stack's entries for one side.
  Index stack_size;

  KOKKOS_FUNCTION FrontUpdate<Scalar> update_of(const Front& front, int side) const {
    return {stack + side * stack_size + front.held.updates, front.boundary, front.strip};
  }
  KOKKOS_FUNCTION Tile<Scalar> scratch(const Front& front, int side, Index rows,
                                       Index columns) const {
    return {stack + side * stack_size + front.scratch.updates, rows, columns,
            larger<Index>(rows, 1)};
  }

  LYTIKOS_ANY_CALLER
  template <class Executor>
  KOKKOS_FUNCTION void assemble(const Executor& executor, const Front* fronts, int number) const {
    const Front front = fronts[number];
    for (int side = 0; side < tables.symmetry.sides; ++side) {
      const FrontUpdate<Scalar> S = update_of(front, side);
      executor.each_lower(S.order, ClearUpdate<Scalar>{S});
      for (int child = front.first_child; child >= 0; child = fronts[child].next_sibling) {
        const FrontUpdate<Scalar> update = update_of(fronts[child], side);
        executor.each_lower(update.order, ExtendAdd<Scalar>{update, tables.in_parent(fronts[child]),
                                                            tables.factor_of(front, side), S});
      }
    }
  }

  LYTIKOS_ANY_CALLER
  template <class Executor>
  KOKKOS_FUNCTION void operator()(const Executor& executor, const Front* fronts, int number) const {
    const Front front = fronts[number];
    const int sides = tables.symmetry.sides;
    assemble(executor, fronts, number);
    for (Index first = 0; first < front.pivots; first += tables.panel) {
      const Index width = smaller(tables.panel, front.pivots - first);
      for (int side = 0; side < sides && first > 0; ++side) {
        const Tile<Scalar> F = tables.factor_of(front, side);
        executor.multiply(FrontProduct<Scalar>{
            ProductForm::subtract_transposed, part_of(F, first, first, F.rows - first, width),
            part_of(F, first, 0, F.rows - first, first),
            times_pivots(executor, front, side, {first, first + width}, {0, first})});
      }
      eliminate_panel(executor, front, first, width);
    }
    const Index depth = depth_of_update(tables.panel);
    for (Index first = 0; first < front.pivots && front.boundary > 0; first += depth) {
      for (int side = 0; side < sides; ++side)
        update_boundary(executor, front, side, Range{0, front.pivots}.piece(first, depth));
    }
  }

  /// Returns a part of the other side's W D, in the scratch.
  LYTIKOS_ANY_CALLER
  template <class Executor>
  KOKKOS_FUNCTION Tile<Scalar> times_pivots(const Executor& executor, const Front& front, int side,
                                            Range rows, Range columns) const {
    const int other = tables.symmetry.other(side);
    const Tile<Scalar> Y = scratch(front, other, rows.size(), columns.size()),
                       W = part_of(tables.factor_of(front, other), rows.begin, columns.begin,
                                   Y.rows, Y.columns);
    // A lone panel has left it there.
    if (front.pivots <= tables.panel && !tables.symmetry.hermitian) return Y;
    executor.each(Y.rows, Y.columns,
                  TimesPivots<Scalar>{W, Y, tables.pivots + front.first_pivot + columns.begin,
                                      tables.symmetry});
    return Y;
  }

  /// S −= W D Wᵀ, for some `columns` of W.
  LYTIKOS_ANY_CALLER
  template <class Executor>
  KOKKOS_FUNCTION void update_boundary(const Executor& executor, const Front& front, int side,
                                       Range columns) const {
    const Tile<Scalar> Y =
        times_pivots(executor, front, side, {front.pivots, front.rows()}, columns);
    for (Index left = 0; left < front.boundary; left += front.strip) {
      const Tile<Scalar> S = update_of(front, side).strip_from(left);
      executor.multiply(
          FrontProduct<Scalar>{ProductForm::subtract_lower, S,
                               part_of(tables.factor_of(front, side), front.pivots + left,
                                       columns.begin, S.rows, Y.columns),
                               part_of(Y, left, 0, S.columns, Y.columns)});
    }
  }

  LYTIKOS_ANY_CALLER
  template <class Executor>
  KOKKOS_FUNCTION void eliminate_panel(const Executor& executor, const Front& front, Index first,
                                       Index width) const {
    const FrontSymmetry symmetry = tables.symmetry;
    const auto square = [&](int side) {
      return part_of(tables.factor_of(front, side), first, first, width, width);
    };
    const int last = symmetry.sides - 1;
    Pivot<Scalar>* const pivots = tables.pivots + front.first_pivot + first;
    PivotRules<Scalar> own_rules = rules;
    if (rules.floors) own_rules.floors += front.first_pivot;
    executor.as_one(
        PanelPivots<Scalar>{{square(0), square(last)},
                            {scratch(front, 0, width, width), scratch(front, last, width, width)},
                            symmetry,
                            pivots,
                            static_cast<int>(first),
                            own_rules});
    const Index next = first + width, below = front.rows() - next;
    for (int side = 0; side < symmetry.sides; ++side) {
      const Tile<Scalar> W = part_of(tables.factor_of(front, side), next, first, below, width),
                         Y = scratch(front, side, below, width);
      executor.multiply(FrontProduct<Scalar>{ProductForm::assign, Y, W, square(side)});
      executor.each(below, width, OverPivots<Scalar>{Y, W, pivots, symmetry});
      if (rules.notable_growth == Real<Scalar>(infinity)) continue;
      executor.each(divide_up(below, NoteGrowth<Scalar>::run), width,
                    NoteGrowth<Scalar>{W, Y, pivots, rules.notable_growth});
    }
  }
};

}  // namespace lytikos
