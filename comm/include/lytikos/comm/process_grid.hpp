#pragma once

#include <lytikos/comm/communicator.hpp>

namespace lytikos {

/// The numbers of process rows P and process columns Q. A zero lets the library choose that number.
struct GridShape {
  int rows = 0;
  int columns = 0;
};

/// How ranks are placed on a process grid: consecutive ranks fill a row with `by_rows`, and a
/// column with `by_columns`.
enum class RankOrder { by_rows, by_columns };

/// Arranges the ranks of a communicator in P rows and Q columns. Copies of a grid share its
/// communicators.
class ProcessGrid {
 public:
  /// Arranges all ranks of `comm` in `shape`. The default is the most nearly square grid with P ≤
  /// Q. Throws `InvalidArgument` if the shape does not match the number of ranks, or if the
  /// arguments differ between ranks. The call is collective.
  explicit ProcessGrid(const Communicator& comm, GridShape shape = {},
                       RankOrder order = RankOrder::by_rows);

  GridShape shape() const { return shape_; }
  int rows() const { return shape_.rows; }
  int columns() const { return shape_.columns; }
  int my_row() const { return along_column_.rank(); }
  int my_column() const { return along_row_.rank(); }
  /// Returns the rank in `all()` that is at the given process row and column.
  int rank_at(int row, int column) const;

  /// Returns the communicator of all ranks of the grid.
  const Communicator& all() const { return all_; }
  /// Returns the communicator of this rank's process row, in which a rank's number is its column.
  const Communicator& along_row() const { return along_row_; }
  /// Returns the communicator of this rank's process column, in which a rank's number is its row.
  const Communicator& along_column() const { return along_column_; }

  /// Returns whether `other` has the same ranks, shape and rank order. The call does not
  /// communicate.
  bool matches(const ProcessGrid& other) const;

 private:
  int row_of(int rank) const;
  int column_of(int rank) const;

  Communicator all_;
  GridShape shape_;
  RankOrder order_;
  Communicator along_row_;
  Communicator along_column_;
};

}  // namespace lytikos
