// Pivoting within the square at the top of a panel, by one thread or one team. It finds
//
//   T₁ᵀ F₁₁ T₀ = D
//
// where T₀ and T₁ are the inverses of unit triangles, with their rows permuted. Operations on
// columns clear the rows of F₁₁ one by one, and each cleared row makes room for a row of T.
// The search is rook pivoting, which bounds both triangles.
#pragma once

#include "core/internal/compat/any_caller.hpp"
#include "sparse/src/direct/front_tables.hpp"

namespace lytikos {

template <class Scalar>
struct PanelPivots {
  /// (1 + √17) / 8, which gives the least bound on growth.
  static constexpr double alpha = 0.6404;

  /// For each side: F₁₁, which becomes T, and room for a square.
  Tile<Scalar> F[2], work[2];
  FrontSymmetry symmetry;
  /// Those of the panel, whose first is pivot number `first` of the front.
  Pivot<Scalar>* pivots;
  int first;
  /// Its `floors` start at the front.
  PivotRules<Scalar> rules;

  LYTIKOS_ANY_CALLER
  template <class Executor>
  KOKKOS_FUNCTION void operator()(const Executor& executor) const {
    const Index n = F[0].rows;
    for (int side = 0; side < symmetry.sides; ++side) {
      const Tile<Scalar> own = F[side], other = F[symmetry.other(side)], to = work[side];
      executor.each(n, n, [&](Index i, Index j) {
        to(i, j) = i > j ? own(i, j) : i < j ? symmetry.mirror(other(j, i)) : F[0](i, i);
      });
    }
    executor.each(n, 1, [&](Index i, Index) {
      pivots[i] = {0, 0, 0, 0, 0, {first + static_cast<int>(i), first + static_cast<int>(i)}, 0};
    });
    for (Index k = 0; k < n;) {
      const Choice choice = symmetry.sides == 1 ? choose_symmetrically(k) : choose(k);
      executor.finish_reading();
      swap(executor, k, choice.row, choice.column);
      if (choice.second >= 0) swap(executor, k + 1, choice.second, choice.second);
      const int width = choice.second >= 0 ? 2 : 1;
      executor.each(1, 1, [&](Index, Index) { width == 1 ? invert_entry(k) : invert_block(k); });
      for (int side = 0; side < symmetry.sides; ++side) clear_rows(executor, side, k, width);
      k += width;
    }
    for (int side = 0; side < symmetry.sides; ++side) {
      executor.each(n, n, [&](Index i, Index j) {
        F[side](pivots[i].origin[side] - first, j) = i <= j ? work[side](i, j) : Scalar();
      });
    }
  }

  /// The entry (row, column), or a block of order 2 that also has the `second` row and column.
  struct Choice {
    Index row, column, second = -1;
  };
  struct Largest {
    Real<Scalar> size;
    Index row;
  };

  /// In a column of one side, from row k on, and but for the row `skipped`.
  KOKKOS_FUNCTION Largest largest_in(int side, Index column, Index k, Index skipped) const {
    Largest best{0, k};
    for (Index i = k; i < work[side].rows; ++i) {
      const Real<Scalar> size = abs1(work[side](i, column));
      if (size > best.size && i != skipped) best = {size, i};
    }
    return best;
  }

  /// Each move goes to a larger entry, so the search ends.
  KOKKOS_FUNCTION Choice choose(Index k) const {
    Choice at{k, k};
    for (Real<Scalar> size = abs1(work[0](k, k));;) {
      const Largest in_column = largest_in(0, at.column, k, -1);
      const Largest in_row = largest_in(1, at.row, k, -1);
      if (!(alpha * larger(in_column.size, in_row.size) > size)) return at;
      if (in_column.size >= in_row.size) at.row = in_column.row;
      else at.column = in_row.row;
      size = larger(in_column.size, in_row.size);
    }
  }

  KOKKOS_FUNCTION Choice choose_symmetrically(Index k) const {
    Real<Scalar> before = 0;
    for (Index column = k, previous = k;;) {
      const Largest beside = largest_in(0, column, k, column);
      if (!(alpha * beside.size > abs1(work[0](column, column)))) return {column, column};
      if (beside.size <= before)
        return {smaller(column, previous), smaller(column, previous), larger(column, previous)};
      before = beside.size;
      previous = column;
      column = beside.row;
    }
  }

  /// Brings the entry (row, column) of the first side to (k, k).
  LYTIKOS_ANY_CALLER
  template <class Executor>
  KOKKOS_FUNCTION void swap(const Executor& executor, Index k, Index row, Index column) const {
    if (row == k && column == k) return;
    const auto exchange = [](auto& one, auto& other) {
      const auto kept = one;
      one = other;
      other = kept;
    };
    executor.each(work[0].rows, symmetry.sides, [&](Index j, Index side) {
      exchange(work[side](k, j), work[side](side == 0 ? row : column, j));
    });
    executor.each(work[0].rows, symmetry.sides, [&](Index i, Index side) {
      exchange(work[side](i, k), work[side](i, side == 0 ? column : row));
    });
    executor.each(2, 1, [&](Index side, Index) {
      exchange(pivots[k].origin[side], pivots[side == 0 ? column : row].origin[side]);
    });
  }

  KOKKOS_FUNCTION Scalar diagonal(Index k) const {
    return symmetry.hermitian ? Scalar(real_part(work[0](k, k))) : work[0](k, k);
  }
  KOKKOS_FUNCTION Real<Scalar> floor(Index k) const {
    return rules.floors ? rules.floors[pivots[k].origin[0]] : rules.floor;
  }

  KOKKOS_FUNCTION void invert_entry(Index k) const {
    Pivot<Scalar>& pivot = pivots[k];
    const bool is_raised = !(abs1(diagonal(k)) >= floor(k));
    pivot.growth = is_raised ? float(infinity) : 0;
    pivot.own = is_raised ? Scalar(floor(k)) : diagonal(k);
    pivot.inverse_own = Scalar(1) / pivot.own;
  }

  KOKKOS_FUNCTION void invert_block(Index k) const {
    const bool is_raised = !(abs1(work[0](k + 1, k)) >= floor(k));
    const Scalar below = is_raised ? Scalar(floor(k)) : work[0](k + 1, k);
    const Real<Scalar> scale = 1 / abs1(below);
    const Scalar determinant = (scale * diagonal(k)) * (scale * diagonal(k + 1)) -
                               (scale * below) * symmetry.mirror(scale * below);
    for (int n = 0; n < 2; ++n) {
      Pivot<Scalar>& pivot = pivots[k + n];
      pivot.own = diagonal(k + n);
      pivot.other = n == 0 ? symmetry.mirror(below) : below;
      pivot.inverse_own = scale * (scale * diagonal(k + 1 - n) / determinant);
      pivot.inverse_other = -scale * (scale * pivot.other / determinant);
      pivot.partner = 1 - 2 * n;
      pivot.growth = is_raised ? float(infinity) : 0;
    }
  }

  /// Takes multiples of the pivot's columns from all later ones. Column k of the other side is row
  /// k of this one.
  LYTIKOS_ANY_CALLER
  template <class Executor>
  KOKKOS_FUNCTION void clear_rows(const Executor& executor, int side, Index k, int width) const {
    const Tile<Scalar> own = work[side], other = work[symmetry.other(side)];
    const Index n = own.rows, next = k + width;
    executor.each(n - k, width, [&](Index j, Index i) { own(k + i, k + j) = i == j ? 1 : 0; });
    for (Index row = k; row < next; ++row) {
      const Pivot<Scalar> pivot = pivots[row];
      executor.subtract_multiples(part_of(own, 0, next, n, n - next), &own(0, row), [&](Index j) {
        return pivot.inverse_own * symmetry.mirror(other(next + j, row)) +
               pivot.inverse_other * symmetry.mirror(other(next + j, row + pivot.partner));
      });
    }
  }
};

}  // namespace lytikos
