// The kernels of a step of L D Lᵀ. A window's tiles have all its columns, and this rank's rows from
// the window's top on.
#pragma once

#include "dense/src/ldlt/block_diagonal.hpp"

namespace lytikos {

/// No entry of L is larger. The search for partners ends for any limit from 8 on.
constexpr double largest_multiplier = 10;

template <class Scalar>
struct WindowColumn {
  InverseLine<Scalar> inverse;
  /// The limit on its entries of L, which is zero for a zero pivot.
  Real<Scalar> limit;
  /// Its place in the window before pivoting.
  Index origin;
};

template <class Scalar>
struct PermuteWindow {
  Tile<Scalar> from, to;
  const WindowColumn<Scalar>* columns;
  KOKKOS_FUNCTION void operator()(Index i, Index j) const { to(i, j) = from(i, columns[j].origin); }
};

/// L = Y D⁻¹, for a run of rows in one column. It marks the columns that exceed their limit.
template <class Scalar>
struct DivideByPivots {
  Tile<Scalar> Y, L;
  const WindowColumn<Scalar>* columns;
  Index* marks;
  Index run;

  KOKKOS_FUNCTION void operator()(Index part, Index j) const {
    const WindowColumn<Scalar> column = columns[j];
    const Scalar *const here = &Y(0, j), *const there = &Y(0, j + column.inverse.partner);
    Scalar* const to = &L(0, j);
    int exceeding = 0;
    for (Index i = part * run, end = smaller(i + run, Y.rows); i < end; ++i) {
      to[i] = column.inverse(here[i], there[i]);
      exceeding += !(abs1(to[i]) <= column.limit);
    }
    if (exceeding > 0) marks[j] = 1;
  }
};

/// Copies between a square and those of its rows that this rank has.
template <class Scalar>
struct AtOwnRows {
  Tile<Scalar> square, own;
  BlockCyclic rows;
  Index top;
  bool writes_square;

  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    Scalar& entry = square(rows.global(rows.local(top) + i) - top, j);
    if (writes_square) entry = own(i, j);
    else own(i, j) = entry;
  }
};

/// Gives each of this rank's columns the row of Y with the same global number. A
/// row that another rank has is zero.
template <class Scalar>
struct RowsForColumns {
  Tile<Scalar> Y, to;
  /// For each of the columns, its row in Y, or −1.
  const Index* rows;
  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    to(i, j) = rows[i] < 0 ? Scalar() : Y(rows[i], j);
  }
};

}  // namespace lytikos
