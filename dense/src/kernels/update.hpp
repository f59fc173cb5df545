// The update of a trailing matrix, c -= left op(right), whole or in its lower triangle.
#pragma once

#include <lytikos/core/launch.hpp>
#include <lytikos/dense/block_cyclic.hpp>

#include "dense/src/kernels/queue.hpp"

namespace lytikos {

template <class Scalar>
struct Update {
  Tile<Scalar> left;
  Tile<Scalar> right;
  Op op;
  Tile<Scalar> c;
  bool matrix_units = false;

  Update at(Range rows, Range columns) const {
    return {left.rows_in(rows),
            op == Op::plain ? right.columns_in(columns) : right.rows_in(columns), op,
            c.at(rows, columns), matrix_units};
  }
};

/// Where a tile lies in a distributed matrix, which tells where the diagonal crosses it.
struct Placement {
  BlockCyclic rows;
  BlockCyclic columns;
  Index top = 0;
  Index left = 0;

  /// The first row of the tile that is not above the diagonal in its column `j`.
  KOKKOS_INLINE_FUNCTION Index first_lower_row(Index j) const {
    return rows.local(columns.global(left + j)) - top;
  }
  /// The first that is below it.
  KOKKOS_INLINE_FUNCTION Index first_row_below(Index j) const {
    return rows.local(columns.global(left + j) + 1) - top;
  }
};

template <class Scalar, class Exec>
void subtract(const Queue<Scalar, Exec>& queue, const Update<Scalar>& update);

/// Touches nothing above the diagonal.
template <class Scalar, class Exec>
void subtract_lower(const Queue<Scalar, Exec>& queue, const Update<Scalar>& update,
                    const Placement& placement);

}  // namespace lytikos
