// The update of a trailing matrix, c += alpha left right, whole or in its lower triangle.
#pragma once

#include <lytikos/core/launch.hpp>
#include <lytikos/dense/block_cyclic.hpp>

#include "dense/internal/queue.hpp"

namespace lytikos {

/// op(tile), as a factor of a product.
template <class Scalar>
struct Multiplicand {
  Tile<Scalar> tile;
  Op op = Op::plain;

  Multiplicand rows_in(Range range) const {
    return {op == Op::plain ? tile.rows_in(range) : tile.columns_in(range), op};
  }
  Multiplicand columns_in(Range range) const {
    return {op == Op::plain ? tile.columns_in(range) : tile.rows_in(range), op};
  }
};

template <class Scalar>
struct Update {
  Multiplicand<Scalar> left;
  Multiplicand<Scalar> right;
  Tile<Scalar> c;
  Shortcuts shortcuts = {};
  Scalar alpha = -1;
  /// Whether the distributed `right` is the adjoint of the distributed `left`.
  bool is_gram = false;

  Update at(Range rows, Range columns) const {
    return {left.rows_in(rows),
            right.columns_in(columns),
            c.at(rows, columns),
            shortcuts,
            alpha,
            is_gram};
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

/// tile = beta tile, on and below the diagonal. A zero beta ignores what was there.
template <class Scalar, class Exec>
void scale_lower(const Exec& exec, std::enable_if_t<true, Scalar> beta, Tile<Scalar> tile,
                 Placement placement);

/// Copies what lies on and below the diagonal.
template <class Scalar, class Exec>
void copy_lower(const Exec& exec, Tile<Scalar> from, Tile<Scalar> to, Placement placement);

template <class Scalar, class Exec>
void make_diagonal_real(const Exec& exec, Tile<Scalar> tile, Placement placement);

template <class Scalar, class Exec>
void update_all(const Queue<Scalar, Exec>& queue, const Update<Scalar>& update);

/// Touches nothing above the diagonal.
template <class Scalar, class Exec>
void update_lower(const Queue<Scalar, Exec>& queue, const Update<Scalar>& update,
                  const Placement& placement);

}  // namespace lytikos
