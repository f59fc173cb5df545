#include <lytikos/core/compat/spaces.hpp>
#include <lytikos/dense/cost.hpp>
#include <lytikos/dense/distribution.hpp>

namespace lytikos {
namespace {

BlockCyclic part_of(const BlockCyclic& axis, Range range, const char* lines) {
  const auto refuse = [&](const std::string& reason) {
    throw InvalidArgument(std::string("a view of the ") + lines + " from " +
                          std::to_string(range.begin) + " up to " + std::to_string(range.end) +
                          reason);
  };
  if (range.begin < 0 || range.end < range.begin || range.end > axis.size)
    refuse(" does not lie within the " + std::to_string(axis.size) + " that there are");
  if (range.begin % axis.block != 0 && !range.empty())
    refuse(" must start at a multiple of the block size, " + std::to_string(axis.block));
  return {range.size(), axis.block, axis.ranks, axis.me, axis.owner(range.begin)};
}

}  // namespace

Distribution::Distribution(const ProcessGrid& grid, Index rows, Index columns, Blocking blocking)
    : grid_(grid) {
  constexpr Index longest = Index{1} << 40;
  grid.all().require_same("the matrix's shape and blocking", rows, columns, blocking.block,
                          blocking.first_row, blocking.first_column);
  require(rows >= 0 && columns >= 0 && rows <= longest && columns <= longest,
          "a matrix cannot be " + std::to_string(rows) + " x " + std::to_string(columns));
  require(blocking.block >= 0 && blocking.block <= longest,
          "a block size cannot be " + std::to_string(blocking.block));
  require(Range{0, grid.rows()}.contains(blocking.first_row) &&
              Range{0, grid.columns()}.contains(blocking.first_column),
          "the first block must lie within the process grid");
  const Index block = blocking.block > 0
                          ? blocking.block
                          : plan_for(grid.all(), is_device<DefaultExecution>,
                                     {Factorization::lu, rows}, grid.all().size(),
                                     {grid.shape(), 0, Pipeline::automatic, PanelStrategy::device})
                                .block;
  rows_ = {rows, block, grid.rows(), grid.my_row(), blocking.first_row};
  columns_ = {columns, block, grid.columns(), grid.my_column(), blocking.first_column};
}

Distribution Distribution::with_columns(Index count) const {
  return with_columns(count, columns_.block, columns_.first);
}

Distribution Distribution::with_columns(Index count, Index block, int first) const {
  Distribution other(grid_, rows_.size, count, {block, rows_.first, first});
  other.rows_ = rows_;
  return other;
}

Distribution Distribution::part(Range rows, Range columns) const {
  grid_.all().require_same("the bounds of a view", rows.begin, rows.end, columns.begin,
                           columns.end);
  Distribution other = *this;
  other.rows_ = part_of(rows_, rows, "rows");
  other.columns_ = part_of(columns_, columns, "columns");
  return other;
}

bool Distribution::has_rows_of(const Distribution& other) const {
  return grid_.matches(other.grid_) && rows_ == other.rows_;
}

bool Distribution::operator==(const Distribution& other) const {
  return has_rows_of(other) && columns_ == other.columns_;
}

}  // namespace lytikos
