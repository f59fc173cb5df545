#include <lytikos/comm/process_grid.hpp>

namespace lytikos {
namespace {

GridShape complete(const Communicator& comm, GridShape asked, RankOrder order) {
  comm.require_same("the process grid", asked.rows, asked.columns, order);
  const int ranks = comm.size();
  GridShape shape = asked;
  if (shape.rows == 0 && shape.columns == 0) {
    for (int rows = 1; rows * rows <= ranks; ++rows) {
      if (ranks % rows == 0) shape.rows = rows;
    }
  }
  if (shape.rows == 0) shape.rows = ranks / shape.columns;
  else if (shape.columns == 0) shape.columns = ranks / shape.rows;
  const auto side = [](int count) { return count == 0 ? "?" : std::to_string(count); };
  require(shape.rows > 0 && Index{shape.rows} * shape.columns == ranks,
          "a " + side(asked.rows) + "x" + side(asked.columns) +
              " process grid does not match the " + std::to_string(ranks) +
              (ranks == 1 ? " rank" : " ranks") + " of this run");
  return shape;
}

}  // namespace

ProcessGrid::ProcessGrid(const Communicator& comm, GridShape shape, RankOrder order)
    : all_(comm),
      shape_(complete(comm, shape, order)),
      order_(order),
      along_row_(comm.split(row_of(comm.rank()), column_of(comm.rank()))),
      along_column_(comm.split(column_of(comm.rank()), row_of(comm.rank()))) {}

int ProcessGrid::row_of(int rank) const {
  return order_ == RankOrder::by_rows ? rank / columns() : rank % rows();
}

int ProcessGrid::column_of(int rank) const {
  return order_ == RankOrder::by_rows ? rank % columns() : rank / rows();
}

int ProcessGrid::rank_at(int row, int column) const {
  return order_ == RankOrder::by_rows ? row * columns() + column : column * rows() + row;
}

bool ProcessGrid::matches(const ProcessGrid& other) const {
  return rows() == other.rows() && order_ == other.order_ && all_.has_ranks_of(other.all_);
}

}  // namespace lytikos
