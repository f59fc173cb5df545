// What is done to one front, by any executor. The factorization is A = L D Lᵀ in panels, where each
// block of D is pivoted within itself and stored as its inverse:
//
//   G = F₁₁⁻¹,  W = F₂₁ G,  F₂₂ −= W F₂₁ᵀ
//
// So both sweeps of a solve are matrix products. A front's vectors have a column for each of its
// rows and a row for each right-hand side.
#pragma once

#include "sparse/src/direct/executors.hpp"
#include "sparse/src/direct/front_schedule.hpp"

namespace lytikos {

/// A FrontSchedule and its factor, where kernels see them.
template <class Scalar>
struct FrontTables {
  const Front* fronts;
  const int* places;
  Scalar* factor;
  Index panel;

  KOKKOS_FUNCTION Tile<Scalar> factor_of(const Front& front) const {
    return {factor + front.factor, front.rows(), front.pivots, front.rows()};
  }
  KOKKOS_FUNCTION const int* slots(const Front& front) const { return places + front.first_row; }
  KOKKOS_FUNCTION const int* in_parent(const Front& front) const {
    return slots(front) + front.pivots;
  }
};

/// to(i, j) = from(i, j), where either may take its columns from a list.
template <class Scalar, bool Adds = false>
struct MoveColumns {
  Tile<Scalar> from, to;
  const int* from_columns = nullptr;
  const int* to_columns = nullptr;

  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    // By parts, which vectorizes.
    const auto* source =
        reinterpret_cast<const Real<Scalar>*>(&from(i, from_columns ? from_columns[j] : j));
    auto* target = reinterpret_cast<Real<Scalar>*>(&to(i, to_columns ? to_columns[j] : j));
    for (int part = 0; part < (is_complex<Scalar> ? 2 : 1); ++part)
      target[part] = Adds ? target[part] + source[part] : source[part];
  }
};

template <class Scalar>
struct ClearEntries {
  Tile<Scalar> tile;
  KOKKOS_FUNCTION void operator()(Index i, Index j) const { tile(i, j) = Scalar(); }
};

template <class Scalar, class Entries>
struct OriginalEntries {
  Entries entries;
  const typename Entries::Unknown* unknowns;
  const int* slots;
  Tile<Scalar> diagonal;
  Tile<Scalar> columns;

  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    const Scalar* const of_pivot = &diagonal(0, slots[j]);
    columns(i, j) = i == j ? *of_pivot : entries.off_diagonal(unknowns[i], unknowns[j], of_pivot);
  }
};

/// Adds a child's update to the pivots' columns of its parent, and to the parent's update.
template <class Scalar>
struct ExtendAdd {
  Tile<Scalar> child;
  const int* rows;
  Tile<Scalar> columns, update;

  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    const Index pivots = columns.columns, column = rows[j];
    Scalar* const top = column < pivots ? &columns(0, column) : &update(-pivots, column - pivots);
    top[rows[i]] += child(i, j);
  }
};

template <class Scalar>
struct Symmetrize {
  Tile<Scalar> from, to;
  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    to(i, j) = Real<Scalar>(0.5) * (from(i, j) + from(j, i));
  }
};

/// A part of the matrix that is singular by itself gives a tiny pivot. Raising it to √ε of its row
/// balances the change of the matrix against the growth of the update. Refinement mends both.
template <class Scalar, class Entries>
struct PivotFloors {
  const Entries entries;
  const typename Entries::Unknown* unknowns;
  const int* slots;
  Tile<Scalar> diagonal;

  KOKKOS_FUNCTION Real<Scalar> operator()(Index k) const {
    const double size = entries.size_of_row(unknowns[k], &diagonal(0, slots[k]));
    return Real<Scalar>((is_single<Scalar> ? 3e-5 : 2e-9) * size);
  }
};

template <class Scalar, class Entries>
struct FrontElimination {
  FrontTables<Scalar> tables;
  Entries entries;
  const typename Entries::Unknown* unknowns;
  /// Of the matrix, by slots.
  Tile<Scalar> diagonal;
  Scalar* stack;

  KOKKOS_FUNCTION Tile<Scalar> update_of(const Front& front) const {
    return {stack + front.held.updates, front.boundary, front.boundary, larger(front.boundary, 1)};
  }

  LYTIKOS_ANY_CALLER
  template <class Executor>
  KOKKOS_FUNCTION void operator()(const Executor& executor, const Front* fronts, int number) const {
    const Front front = fronts[number];
    const Tile<Scalar> F = tables.factor_of(front), S = update_of(front);
    const auto* const own = unknowns + front.first_row;
    executor.each_lower(
        F.rows, F.columns,
        OriginalEntries<Scalar, Entries>{entries, own, tables.slots(front), diagonal, F});
    executor.each_lower(S.rows, S.rows, ClearEntries<Scalar>{S});
    for (int child = front.first_child; child >= 0; child = fronts[child].next_sibling) {
      const Tile<Scalar> update = update_of(fronts[child]);
      executor.each_lower(update.rows, update.rows,
                          ExtendAdd<Scalar>{update, tables.in_parent(fronts[child]), F, S});
    }

    Scalar* const scratch = stack + front.scratch.updates;
    for (Index first = 0; first < F.columns; first += tables.panel) {
      const Index width = smaller(tables.panel, F.columns - first), next = first + width;
      const Index later = F.columns - next, below = F.rows - next;
      const Tile<Scalar> G = part_of(F, first, first, width, width),
                         W = part_of(F, next, first, below, width),
                         work{scratch, 2 * width, width, 2 * width},
                         F21{scratch, below, width, larger<Index>(below, 1)};
      executor.invert(G, work,
                      PivotFloors<Scalar, Entries>{entries, own + first,
                                                   tables.slots(front) + first, diagonal});
      executor.each(width, width, Symmetrize<Scalar>{part_of(work, width, 0, width, width), G});
      executor.each(below, width, MoveColumns<Scalar>{W, F21});
      executor.multiply(FrontProduct<Scalar>{ProductForm::assign, W, F21, G});
      executor.multiply(FrontProduct<Scalar>{ProductForm::subtract_lower,
                                             part_of(F, next, next, below, later), W,
                                             part_of(F21, 0, 0, later, width)});
      executor.multiply(FrontProduct<Scalar>{ProductForm::subtract_lower, S,
                                             part_of(W, later, 0, S.rows, width),
                                             part_of(F21, later, 0, S.rows, width)});
    }
  }
};

/// The right-hand sides, by slots, and the stack of the fronts' vectors.
template <class Scalar>
struct FrontVectors {
  FrontTables<Scalar> tables;
  Tile<Scalar> x;
  Scalar* stack;
  /// Whether all right-hand sides are zero within each front's subtree. It may be null.
  const char* silent;

  KOKKOS_FUNCTION Tile<Scalar> at(Index row, Index count) const {
    return {stack + row * x.rows, x.rows, count, x.rows};
  }
  KOKKOS_FUNCTION Tile<Scalar> of(const Front& front) const {
    return at(front.held.vectors, front.rows());
  }
  KOKKOS_FUNCTION Tile<Scalar> boundary_of(const Front& front) const {
    return at(front.held.vectors + front.pivots, front.boundary);
  }
};

/// y₂ −= W y₁, and x₁ = G y₁.
template <class Scalar>
struct ForwardSweep : FrontVectors<Scalar> {
  LYTIKOS_ANY_CALLER
  template <class Executor>
  KOKKOS_FUNCTION void operator()(const Executor& executor, const Front* fronts, int number) const {
    if (this->silent && this->silent[number]) return;
    const Front front = fronts[number];
    const FrontTables<Scalar>& tables = this->tables;
    const Tile<Scalar> F = tables.factor_of(front), y = this->of(front);
    const Index m = y.rows;
    executor.each(m, front.pivots, MoveColumns<Scalar>{this->x, y, tables.slots(front)});
    executor.each(m, front.boundary, ClearEntries<Scalar>{this->boundary_of(front)});
    for (int child = front.first_child; child >= 0; child = fronts[child].next_sibling) {
      if (this->silent && this->silent[child]) continue;
      executor.each(m, fronts[child].boundary,
                    MoveColumns<Scalar, true>{this->boundary_of(fronts[child]), y, nullptr,
                                              tables.in_parent(fronts[child])});
    }
    for (Index first = 0; first < F.columns; first += tables.panel) {
      const Index width = smaller(tables.panel, F.columns - first), next = first + width;
      const Tile<Scalar> y1 = part_of(y, 0, first, m, width),
                         x1 = this->at(front.scratch.vectors, width);
      executor.multiply(FrontProduct<Scalar>{ProductForm::subtract_transposed,
                                             part_of(y, 0, next, m, F.rows - next), y1,
                                             part_of(F, next, first, F.rows - next, width)});
      executor.multiply(FrontProduct<Scalar>{ProductForm::assign, x1, y1,
                                             part_of(F, first, first, width, width)});
      executor.each(m, width,
                    MoveColumns<Scalar>{x1, this->x, nullptr, tables.slots(front) + first});
    }
  }
};

/// x₁ −= Wᵀ x₂.
template <class Scalar>
struct BackwardSweep : FrontVectors<Scalar> {
  /// The vectors of the shared front above the root.
  Tile<Scalar> above;

  LYTIKOS_ANY_CALLER
  template <class Executor>
  KOKKOS_FUNCTION void operator()(const Executor& executor, const Front* fronts, int number) const {
    const Front front = fronts[number];
    const FrontTables<Scalar>& tables = this->tables;
    const Tile<Scalar> F = tables.factor_of(front), v = this->of(front);
    const Index m = v.rows;
    executor.each(m, front.pivots, MoveColumns<Scalar>{this->x, v, tables.slots(front)});
    if (front.parent < 0) {
      executor.each(m, front.boundary,
                    MoveColumns<Scalar>{above, this->boundary_of(front), tables.in_parent(front)});
    }
    for (Index panel = divide_up(F.columns, tables.panel); panel-- > 0;) {
      const Index first = panel * tables.panel, width = smaller(tables.panel, F.columns - first);
      const Index next = first + width, below = F.rows - next;
      executor.multiply(FrontProduct<Scalar>{ProductForm::subtract, part_of(v, 0, first, m, width),
                                             part_of(v, 0, next, m, below),
                                             part_of(F, next, first, below, width)});
    }
    executor.each(m, front.pivots, MoveColumns<Scalar>{v, this->x, nullptr, tables.slots(front)});
    // All children take their part now, since the first one's fronts reuse this room.
    for (int child = front.first_child; child >= 0; child = fronts[child].next_sibling) {
      executor.each(m, fronts[child].boundary,
                    MoveColumns<Scalar>{v, this->boundary_of(fronts[child]),
                                        tables.in_parent(fronts[child])});
    }
  }
};

}  // namespace lytikos
