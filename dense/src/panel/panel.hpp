#pragma once

#include <lytikos/comm/transport.hpp>
#include <lytikos/dense/block_cyclic.hpp>
#include <lytikos/dense/tile.hpp>

namespace lytikos {

/// One rank's part of a block column: the square top, which every rank of the process column
/// holds, and under it this rank's rows of what lies below.
template <class Scalar>
struct Panel {
  Tile<Scalar> tile;
  /// A number for each column that travels along: LU's pivots, or Cholesky's marks of failure.
  Index* notes = nullptr;
  /// The global rows of the top, which are also the panel's global columns.
  Range diagonal;
  BlockCyclic rows;

  KOKKOS_INLINE_FUNCTION Index width() const { return tile.columns; }
  Tile<Scalar> top() const { return tile.rows_in({0, width()}); }
  Tile<Scalar> below() const { return tile.rows_in({width(), tile.rows}); }
  /// The local rows of the matrix that below() stands for.
  Range local_below() const { return rows.local({diagonal.end, rows.size}); }

  KOKKOS_INLINE_FUNCTION bool owns_top() const { return rows.owns(diagonal.begin); }
  KOKKOS_INLINE_FUNCTION Index global_row(Index row) const {
    return row < width() ? diagonal.begin + row
                         : rows.global(rows.local(diagonal.end) + row - width());
  }
  /// The row of `tile` that holds a global row, or -1 if another rank has it.
  KOKKOS_INLINE_FUNCTION Index row_of(Index global) const {
    if (diagonal.contains(global)) return global - diagonal.begin;
    return rows.owns(global) ? width() + rows.local(global) - rows.local(diagonal.end) : -1;
  }
};

/// How a rank keeps a panel in a buffer that can be sent: the notes, and then the tile.
template <class Scalar>
struct PanelLayout {
  BlockCyclic rows;
  /// Of the widest panel.
  Index width;

  /// In scalars, as are the other sizes.
  Index notes_size() const { return divide_up(width * sizeof(Index), 64) * 64 / sizeof(Scalar); }
  Index most_rows() const { return smaller(width + rows.local_size(), rows.size); }
  Index buffer_size() const { return notes_size() + padded_stride<Scalar>(most_rows()) * width; }

  Panel<Scalar> panel_in(Scalar* buffer, Range diagonal) const {
    const Index height = diagonal.size() + rows.local_size() - rows.local(diagonal.end);
    return {{buffer + notes_size(), height, diagonal.size(), padded_stride<Scalar>(height)},
            reinterpret_cast<Index*>(buffer),
            diagonal,
            rows};
  }
  Buffer message(const Panel<Scalar>& panel) const {
    return {reinterpret_cast<Scalar*>(panel.notes),
            notes_size() + panel.tile.stride * panel.width()};
  }
};

}  // namespace lytikos
