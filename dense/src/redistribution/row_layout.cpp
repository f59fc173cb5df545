#include <algorithm>

#include <lytikos/core/region.hpp>
#include <lytikos/dense/redistribution.hpp>

namespace lytikos {
namespace {

/// Copies between some rows and columns of a tile and a buffer that holds them row after row.
template <class Scalar>
struct RowPacker {
  Tile<Scalar> tile;
  const Index* rows;
  BlockCyclic columns;  // whose local indices `range` are the ones to take
  Range range;
  Scalar* buffer;
  bool packs;

  KOKKOS_FUNCTION void operator()(Index j, Index slot) const {
    Scalar& home = tile(rows[slot], columns.global(range.begin + j));
    Scalar& packed = buffer[slot * range.size() + j];
    if (packs) packed = home;
    else home = packed;
  }
};

void require_each_once(const BlockCyclic& rows, const Array<Index, HostExecution>& served) {
  std::vector<int> counts(rows.local_size());
  for (std::size_t k = 0; k < served.size(); ++k) ++counts[served(k)];
  const auto fault = std::find_if(counts.begin(), counts.end(), [](int n) { return n != 1; });
  if (fault == counts.end()) return;
  throw InvalidArgument("row " + std::to_string(rows.global(fault - counts.begin())) + " is held " +
                        std::to_string(*fault) + " times, and must be held once");
}

}  // namespace

template <class Scalar, class Exec>
RowLayout<Scalar, Exec>::RowLayout(const Exec& exec, const Distribution& target,
                                   const std::vector<Index>& own)
    : target_(target) {
  const ProcessGrid& grid = target.grid();
  const BlockCyclic& rows = target.rows();
  std::vector<Index> wanted;  // each once for every process column
  grid.all().collectively([&] {
    std::vector<Index> counts(grid.rows()), slots(own.size());
    for (const Index row : own) {
      if (!Range{0, rows.size}.contains(row)) {
        throw InvalidArgument("row " + std::to_string(row) + " lies outside the matrix");
      }
      ++counts[rows.owner(row)];
      wanted.insert(wanted.end(), grid.columns(), row);
    }
    own_.shares = Shares(counts);
    std::vector<Index> next = own_.shares.starts();
    for (std::size_t k = 0; k < own.size(); ++k) slots[next[rows.owner(own[k])]++] = k;
    own_.items = copy_to<Index>("lytikos::row_layout", exec, slots.data(), slots.size());
  });
  const auto served = deliver(grid.all(), wanted, [&](const Index& row) {
    return grid.rank_at(rows.owner(row), static_cast<int>((&row - wanted.data()) % grid.columns()));
  });
  grid.all().collectively([&] {
    const Index count = served.shares.total();
    for (Index k = 0; k < count; ++k) served.items(k) = rows.local(served.items(k));
    require_each_once(rows, served.items);
    served_ = {copy_to<Index>("lytikos::row_layout", exec, served.items.data(), count),
               served.shares};
  });
}

template <class Scalar, class Exec>
void RowLayout<Scalar, Exec>::to_matrix(const Exec& exec, Tile<const Scalar> rows,
                                        MatrixOn<Scalar, Exec>& matrix) const {
  move(exec, matrix, {const_cast<Scalar*>(rows.data), rows.rows, rows.columns, rows.stride}, true);
}

template <class Scalar, class Exec>
void RowLayout<Scalar, Exec>::from_matrix(const Exec& exec, const MatrixOn<Scalar, Exec>& matrix,
                                          Tile<Scalar> rows) const {
  move(exec, matrix, rows, false);
}

template <class Scalar, class Exec>
void RowLayout<Scalar, Exec>::move(const Exec& exec, const MatrixOn<Scalar, Exec>& matrix,
                                   Tile<Scalar> rows, bool to_matrix) const {
  const Region region("lytikos::redistribute");
  const ProcessGrid& grid = target_.grid();
  const BlockCyclic& columns = matrix.distribution().columns();
  const Index own_rows = own_.shares.total(), served_rows = served_.shares.total();
  // The columns that travel together: a few megabytes for each rank, and a block for each.
  const Index width = smaller(
      columns.size, larger(columns.block * columns.ranks,
                           (Index{1} << 20) * grid.all().size() / larger<Index>(matrix.rows(), 1)));
  Array<Scalar, Exec> own_buffer, served_buffer;
  grid.all().collectively([&] {
    require(matrix.distribution().has_rows_of(target_),
            "the matrix needs the process grid and the rows that the layout was made for");
    require(rows.rows == own_rows && rows.columns == columns.size,
            "the tile must have this rank's rows of the layout, and all columns of the matrix");
    own_buffer = allocate<Scalar, Exec>("lytikos::rows", own_rows, width);
    served_buffer =
        allocate<Scalar, Exec>("lytikos::rows", served_rows, smaller(width, matrix.tile().columns));
  });
  grid.all().require_same("the number of columns", columns.size);

  Transport<Exec> transport(grid.all());
  for (Index left = 0; left < columns.size; left += width) {
    const Range strip = Range{0, columns.size}.piece(left, width);
    std::vector<RowPacker<Scalar>> own_side;
    std::vector<Buffer> own_parts(grid.all().size());
    Scalar* next = own_buffer.data();
    for (int column = 0; column < grid.columns(); ++column) {
      const Range local = columns.seen_by(column).local(strip);
      own_side.push_back(
          {rows, own_.items.data(), columns.seen_by(column), local, next, to_matrix});
      const std::vector<Buffer> parts = own_.shares.buffers(next, local.size());
      for (int row = 0; row < grid.rows(); ++row) own_parts[grid.rank_at(row, column)] = parts[row];
      next += own_rows * local.size();
    }
    const RowPacker<Scalar> served_side{matrix.tile(),        served_.items.data(), BlockCyclic{},
                                        columns.local(strip), served_buffer.data(), !to_matrix};
    const std::vector<Buffer> served_parts =
        served_.shares.buffers(served_buffer.data(), served_side.range.size());

    const auto run = [&](bool packs) {
      const auto launch = [&](const RowPacker<Scalar>& side, Index slots) {
        if (side.packs != packs) return;
        for_each_entry("lytikos::shuttle_rows", exec, side.range.size(), slots, side);
      };
      for (const RowPacker<Scalar>& side : own_side) launch(side, own_rows);
      launch(served_side, served_rows);
    };
    run(true);
    transport
        .exchange(exec, grid.all(), to_matrix ? own_parts : served_parts,
                  to_matrix ? served_parts : own_parts)
        .wait();
    run(false);
  }
  exec.fence();
}

#define INSTANTIATE(S, Exec) template class RowLayout<S, Exec>;
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
