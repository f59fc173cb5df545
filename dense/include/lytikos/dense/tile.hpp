#pragma once

#include <lytikos/core/index.hpp>

namespace lytikos {

/// A window on one rank's memory, stored by columns. It owns nothing.
template <class Scalar>
struct Tile {
  Scalar* data = nullptr;
  Index rows = 0;
  Index columns = 0;
  Index stride = 1;

  static Tile contiguous(Scalar* data, Index rows, Index columns) {
    return {data, rows, columns, larger<Index>(rows, 1)};
  }

  KOKKOS_INLINE_FUNCTION Scalar& operator()(Index i, Index j) const { return data[i + j * stride]; }

  bool empty() const { return rows == 0 || columns == 0; }
  Index size() const { return rows * columns; }

  Tile at(Range row_range, Range column_range) const {
    const bool none = row_range.empty() || column_range.empty();
    return {none ? data : &(*this)(row_range.begin, column_range.begin),
            larger<Index>(row_range.size(), 0), larger<Index>(column_range.size(), 0), stride};
  }
  Tile rows_in(Range range) const { return at(range, {0, columns}); }
  Tile columns_in(Range range) const { return at({0, rows}, range); }
  /// The tile of the same shape that starts `entries` further on in memory.
  Tile shifted(Index entries) const { return {data + entries, rows, columns, stride}; }
};

/// Products of one shape, whose tiles lie a fixed number of entries apart. A step may be zero.
struct Batch {
  Index count;
  Index a_step, b_step, c_step;
};

/// A stride for `rows` rows that starts each column on a cache line and is an odd number of lines,
/// so that the entries of a row fall into different cache sets.
template <class Scalar>
Index padded_stride(Index rows) {
  constexpr Index line = 64 / sizeof(Scalar);
  return (divide_up(rows, line) | 1) * line;
}

}  // namespace lytikos
