// The two sweeps of a solve through one front, by any executor. A front's vectors have a column for
// each of its rows, and a row for each right-hand side. A transposed solve exchanges the sides.
#pragma once

#include "core/internal/compat/any_caller.hpp"
#include "sparse/src/direct/front_product.hpp"
#include "sparse/src/direct/front_tables.hpp"
#include "sparse/src/direct/move_columns.hpp"

namespace lytikos {

/// The right-hand sides, by slots, and the stack of the fronts' vectors.
template <class Scalar>
struct FrontVectors {
  FrontTables<Scalar> tables;
  Tile<Scalar> x;
  Scalar* stack;
  /// The side whose W the forward sweep takes.
  int side;

  KOKKOS_FUNCTION Tile<Scalar> at(Index row, Index count) const {
    return {stack + row * x.rows, x.rows, count, x.rows};
  }
  KOKKOS_FUNCTION Tile<Scalar> of(const Front& front) const {
    return at(front.held.vectors, front.rows());
  }
  KOKKOS_FUNCTION Tile<Scalar> boundary_of(const Front& front) const {
    return at(front.held.vectors + front.pivots, front.boundary);
  }
  KOKKOS_FUNCTION Tile<Scalar> scratch_of(const Front& front) const {
    return at(front.scratch.vectors, front.pivots);
  }

  /// It comes before and after a product with the other side. That of a Hermitian matrix is the
  /// conjugate of the stored one.
  LYTIKOS_ANY_CALLER
  template <class Executor>
  KOKKOS_FUNCTION void mirror(const Executor& executor, Tile<Scalar> c, Tile<Scalar> a) const {
    if (!tables.symmetry.hermitian) return;
    executor.each(x.rows, a.columns, ConjugateEntries<Scalar>{a});
    executor.each(x.rows, c.columns, ConjugateEntries<Scalar>{c});
  }
};

/// The panels of a front that is not compressed. A panel is named by its `first` pivot.
template <class Scalar>
struct DensePanels {
  const FrontTables<Scalar>& tables;
  const Front& front;

  /// Returns the panel's T.
  KOKKOS_FUNCTION Tile<Scalar> square(int side, Index first) const {
    const Index width = smaller(tables.panel, front.pivots - first);
    return part_of(tables.factor_of(front, side), first, first, width, width);
  }

  /// Subtracts a W or a Wᵀ from c, for the W below the panel.
  LYTIKOS_ANY_CALLER
  template <class Executor>
  KOKKOS_FUNCTION void subtract_product(const Executor& executor, ProductForm form, Tile<Scalar> c,
                                        Tile<Scalar> a, int side, Index first) const {
    const Index width = smaller(tables.panel, front.pivots - first), next = first + width;
    executor.multiply(FrontProduct<Scalar>{
        form, c, a,
        part_of(tables.factor_of(front, side), next, first, front.rows() - next, width)});
  }
};

/// Keeps D⁻¹ z in the pivots' slots.
template <class Scalar>
struct KeepOverPivots {
  Tile<Scalar> z, x;
  const int* slots;
  const Pivot<Scalar>* pivots;

  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    const Pivot<Scalar>& pivot = pivots[j];
    x(i, slots[j]) = pivot.inverse_own * z(i, j) + pivot.inverse_other * z(i, j + pivot.partner);
  }
};

/// z = Tᵀ y₁, y₂ −= W z, and x₁ = D⁻¹ z.
template <class Scalar>
struct ForwardSweep : FrontVectors<Scalar> {
  /// Whether all right-hand sides are zero within each front's subtree. It may be null.
  const char* silent;

  LYTIKOS_ANY_CALLER
  template <class Executor>
  KOKKOS_FUNCTION void operator()(const Executor& executor, const Front* fronts, int number) const {
    const Front front = fronts[number];
    run(executor, fronts, number, DensePanels<Scalar>{this->tables, front});
  }

  LYTIKOS_ANY_CALLER
  template <class Executor, class Panels>
  KOKKOS_FUNCTION void run(const Executor& executor, const Front* fronts, int number,
                           const Panels& panels) const {
    if (silent && silent[number]) return;
    const Front front = fronts[number];
    const FrontTables<Scalar>& tables = this->tables;
    const int other = tables.symmetry.other(this->side);
    const Tile<Scalar> y = this->of(front), z = this->scratch_of(front);
    const Index m = y.rows;
    executor.each(m, front.pivots, MoveColumns<Scalar>{this->x, y, tables.slots(front)});
    executor.each(m, front.boundary, ClearEntries<Scalar>{this->boundary_of(front)});
    for (int child = front.first_child; child >= 0; child = fronts[child].next_sibling) {
      if (silent && silent[child]) continue;
      executor.each(m, fronts[child].boundary,
                    MoveColumns<Scalar, true>{this->boundary_of(fronts[child]), y, nullptr,
                                              tables.in_parent(fronts[child])});
    }
    for (Index first = 0; first < front.pivots; first += tables.panel) {
      const Index width = smaller(tables.panel, front.pivots - first), next = first + width;
      const Tile<Scalar> z1 = part_of(z, 0, first, m, width), y1 = part_of(y, 0, first, m, width);
      this->mirror(executor, z1, y1);
      executor.multiply(
          FrontProduct<Scalar>{ProductForm::assign, z1, y1, panels.square(other, first)});
      this->mirror(executor, z1, y1);
      panels.subtract_product(executor, ProductForm::subtract_transposed,
                              part_of(y, 0, next, m, front.rows() - next), z1, this->side, first);
    }
    executor.each(
        m, front.pivots,
        KeepOverPivots<Scalar>{z, this->x, tables.slots(front), tables.pivots + front.first_pivot});
  }
};

/// x₁ = T (x₁ − Wᵀ x₂).
template <class Scalar>
struct BackwardSweep : FrontVectors<Scalar> {
  /// The vectors of the shared front above the root.
  Tile<Scalar> above;

  LYTIKOS_ANY_CALLER
  template <class Executor>
  KOKKOS_FUNCTION void operator()(const Executor& executor, const Front* fronts, int number) const {
    const Front front = fronts[number];
    run(executor, fronts, number, DensePanels<Scalar>{this->tables, front});
  }

  LYTIKOS_ANY_CALLER
  template <class Executor, class Panels>
  KOKKOS_FUNCTION void run(const Executor& executor, const Front* fronts, int number,
                           const Panels& panels) const {
    const Front front = fronts[number];
    const FrontTables<Scalar>& tables = this->tables;
    const int other = tables.symmetry.other(this->side);
    const Tile<Scalar> v = this->of(front), t = this->scratch_of(front);
    const Index m = v.rows;
    executor.each(m, front.pivots, MoveColumns<Scalar>{this->x, t, tables.slots(front)});
    if (front.parent < 0) {
      executor.each(m, front.boundary,
                    MoveColumns<Scalar>{above, this->boundary_of(front), tables.in_parent(front)});
    }
    for (Index panel = divide_up(front.pivots, tables.panel); panel-- > 0;) {
      const Index first = panel * tables.panel, width = smaller(tables.panel, front.pivots - first);
      const Index next = first + width;
      const Tile<Scalar> t1 = part_of(t, 0, first, m, width),
                         v2 = part_of(v, 0, next, m, front.rows() - next);
      this->mirror(executor, t1, v2);
      panels.subtract_product(executor, ProductForm::subtract, t1, v2, other, first);
      this->mirror(executor, t1, v2);
      executor.multiply(FrontProduct<Scalar>{ProductForm::assign_transposed,
                                             part_of(v, 0, first, m, width), t1,
                                             panels.square(this->side, first)});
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
