#pragma once

#include <lytikos/comm/process_grid.hpp>
#include <lytikos/dense/block_cyclic.hpp>

namespace lytikos {

/// How a matrix is cut into blocks, and where the first block lies on the process grid.
struct Blocking {
  /// The order of the square blocks. Zero lets the library choose. Its choice depends only on the
  /// process grid and the number of rows, so a matrix and its right-hand sides get the same.
  Index block = 0;
  /// The process row that holds the entry (0, 0).
  int first_row = 0;
  /// The process column that holds the entry (0, 0).
  int first_column = 0;
};

/// Describes which rank holds which entries of a matrix, in ScaLAPACK's 2D block-cyclic layout.
class Distribution {
 public:
  /// Lays out a matrix of `rows` × `columns` entries on `grid`. The call is collective.
  ///
  /// Throws `InvalidArgument` if a size is negative or above 2⁴⁰, if the first block lies outside
  /// the grid, or if the arguments differ between ranks.
  Distribution(const ProcessGrid& grid, Index rows, Index columns, Blocking blocking = {});

  const ProcessGrid& grid() const { return grid_; }
  /// Returns the layout of the rows, which converts between local and global row indices.
  const BlockCyclic& rows() const { return rows_; }
  /// Returns the layout of the columns, which converts between local and global column indices.
  const BlockCyclic& columns() const { return columns_; }

  /// Returns a distribution with the same rows and `count` columns, as right-hand sides need. The
  /// call is collective.
  Distribution with_columns(Index count) const;
  /// Returns a distribution with the same rows and `count` columns, in blocks of `block` columns
  /// that start on the process column `first`. Blocks that are not square serve only for right-hand
  /// sides. The call is collective.
  Distribution with_columns(Index count, Index block, int first) const;
  /// Returns the distribution of the submatrix with the global indices `rows` and `columns`. Throws
  /// `InvalidArgument` if a range leaves the matrix or does not start at a multiple of the block
  /// size. The call is collective.
  Distribution part(Range rows, Range columns) const;
  bool has_square_blocks() const { return rows_.block == columns_.block; }
  /// Returns whether `other` has the same process grid and lays out its rows in the same way.
  bool has_rows_of(const Distribution& other) const;
  bool operator==(const Distribution& other) const;

 private:
  ProcessGrid grid_;
  BlockCyclic rows_;
  BlockCyclic columns_;
};

}  // namespace lytikos
