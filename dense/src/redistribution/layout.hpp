#pragma once

#include <vector>

#include <lytikos/dense/distribution.hpp>
#include <lytikos/dense/options.hpp>

namespace lytikos {

/// Which rank of a communicator holds which entries of a matrix. Unlike a Distribution it may leave
/// ranks out, and stand for a matrix that is stored transposed or with its columns permuted.
struct Layout {
  BlockCyclic rows;
  BlockCyclic columns;
  /// The rank at each place of the grid, by columns.
  std::vector<int> ranks;
  /// Whether this rank is among them. If not, `me` of the axes means nothing.
  bool is_member = true;
  /// Column j is stored as column column_order[j], or as column j if there is no order.
  std::vector<Index> column_order = {};

  /// On the ranks of the grid.
  static Layout on(const ProcessGrid& grid, const BlockCyclic& rows, const BlockCyclic& columns) {
    Layout layout{rows, columns, std::vector<int>(grid.all().size())};
    for (int place = 0; place < grid.all().size(); ++place)
      layout.ranks[place] = grid.rank_at(place % grid.rows(), place / grid.rows());
    return layout;
  }
  static Layout of(const Distribution& distribution) {
    return on(distribution.grid(), distribution.rows(), distribution.columns());
  }

  int rank_at(int row, int column) const { return ranks[row + column * rows.ranks]; }

  /// Of op(A), with every entry on the rank that it is on in A.
  Layout of_op(Op op) const {
    if (op == Op::plain) return *this;
    Layout turned{columns, rows, ranks, is_member};
    for (int place = 0; place < static_cast<int>(ranks.size()); ++place)
      turned.ranks[place] = rank_at(place / columns.ranks, place % columns.ranks);
    return turned;
  }
};

}  // namespace lytikos
