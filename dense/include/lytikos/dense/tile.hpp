#pragma once

#include <lytikos/core/index.hpp>

namespace lytikos {

/// A view of a matrix in one rank's memory, stored by columns. It owns nothing and checks no
/// bounds.
template <class Scalar>
struct Tile {
  Scalar* data = nullptr;
  Index rows = 0;
  Index columns = 0;
  /// The number of elements from the start of one column to the start of the next: the leading
  /// dimension.
  Index stride = 1;

  /// Returns a tile whose columns follow each other in `data` without gaps.
  static Tile contiguous(Scalar* data, Index rows, Index columns) {
    return {data, rows, columns, larger<Index>(rows, 1)};
  }

  KOKKOS_INLINE_FUNCTION Scalar& operator()(Index i, Index j) const { return data[i + j * stride]; }

  bool empty() const { return rows == 0 || columns == 0; }
  /// Returns the number of entries.
  Index size() const { return rows * columns; }

  /// Returns the part of the tile with the given rows and columns.
  Tile at(Range row_range, Range column_range) const {
    const bool none = row_range.empty() || column_range.empty();
    return {none ? data : &(*this)(row_range.begin, column_range.begin),
            larger<Index>(row_range.size(), 0), larger<Index>(column_range.size(), 0), stride};
  }
  /// Returns the rows `range`, with all columns.
  Tile rows_in(Range range) const { return at(range, {0, columns}); }
  /// Returns the columns `range`, with all rows.
  Tile columns_in(Range range) const { return at({0, rows}, range); }
  /// Returns the tile of the same shape that starts `entries` elements later in memory.
  Tile shifted(Index entries) const { return {data + entries, rows, columns, stride}; }
};

/// Describes a strided batch of matrix products that all have the same shape.
struct Batch {
  /// The number of products.
  Index count;
  /// The number of elements from one product's tile of A, B or C to that of the next product. A
  /// step of zero reuses one tile.
  Index a_step, b_step, c_step;
};

/// Returns a leading dimension for `rows` rows that is an odd number of cache lines. Each column
/// then starts on a cache line, and the entries of a row fall into different cache sets.
template <class Scalar>
Index padded_stride(Index rows) {
  constexpr Index line = 64 / sizeof(Scalar);
  return (divide_up(rows, line) | 1) * line;
}

}  // namespace lytikos
