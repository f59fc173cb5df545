#pragma once

#include <lytikos/comm/process_grid.hpp>
#include <lytikos/dense/block_cyclic.hpp>

namespace lytikos {

struct Blocking {
  /// The order of the square blocks. Zero chooses it from the grid and the number of rows alone,
  /// so that a matrix and its right-hand sides agree.
  Index block = 0;
  /// The process row and column that hold entry (0, 0).
  int first_row = 0;
  int first_column = 0;
};

/// Which rank holds which entries of a matrix: ScaLAPACK's 2D block-cyclic layout.
class Distribution {
 public:
  /// Collective.
  Distribution(const ProcessGrid& grid, Index rows, Index columns, Blocking blocking = {});

  const ProcessGrid& grid() const { return grid_; }
  const BlockCyclic& rows() const { return rows_; }
  const BlockCyclic& columns() const { return columns_; }

  /// The same rows with another number of columns, as right-hand sides need. Collective.
  Distribution with_columns(Index count) const;
  /// The same with blocks of another width, from another process column on. Such a layout serves
  /// for right-hand sides alone.
  Distribution with_columns(Index count, Index block, int first) const;
  /// That of these rows and columns, each of which starts where a block does. Collective.
  Distribution part(Range rows, Range columns) const;
  bool has_square_blocks() const { return rows_.block == columns_.block; }
  /// Whether both give each row to the same process row.
  bool has_rows_of(const Distribution& other) const;
  bool operator==(const Distribution& other) const;

 private:
  ProcessGrid grid_;
  BlockCyclic rows_;
  BlockCyclic columns_;
};

}  // namespace lytikos
