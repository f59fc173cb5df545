// Extend-add across ranks: the updates of a shared front's children, wherever they lie, reach the
// block-cyclic matrices of that front. What one rank has for another is a dense block: the rows
// that go to its process row, in the columns that go to its process column.
#pragma once

#include <lytikos/comm/exchange.hpp>
#include <lytikos/core/buffer_pool.hpp>
#include <lytikos/dense/matrix.hpp>

#include "sparse/src/direct/front_schedule.hpp"

namespace lytikos {

/// A rank's part of the lower triangle of an update.
template <class Scalar>
struct ChildUpdate {
  Tile<Scalar> tile;
  BlockCyclic rows, columns;
  /// For each of its rows, the row in the parent. It is on the host.
  const std::vector<int>* in_parent;
};

/// The part of an update that goes to one matrix: the given rows and columns of the parent.
struct UpdatePart {
  Range rows, columns;
  /// Whether its transpose goes there instead, without the diagonal.
  bool mirrored = false;
};

/// A row or a column of an update.
struct UpdateLine {
  /// Its local and its global number in the update, and its local number where it goes.
  int local, global, target;
};

/// A block's rows, and then its columns, as the matrix that it goes to has them.
struct BlockLines {
  const UpdateLine *rows, *columns;
  Index height, width;
};

template <class Scalar>
struct PackBlock {
  Tile<Scalar> update;
  BlockLines lines;
  bool mirrored;
  Scalar* packed;

  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    const UpdateLine row = mirrored ? lines.columns[j] : lines.rows[i],
                     column = mirrored ? lines.rows[i] : lines.columns[j];
    packed[i + j * lines.height] =
        row.global >= column.global + mirrored ? update(row.local, column.local) : Scalar();
  }
};

template <class Scalar>
struct AddBlock {
  const Scalar* packed;
  BlockLines lines;
  Tile<Scalar> to;

  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    to(lines.rows[i].target, lines.columns[j].target) += packed[i + j * lines.height];
  }
};

/// The lines of the blocks that a rank sends to each other rank, or receives from it.
template <class Exec>
struct BlockLists {
  RankBuckets<UpdateLine, Exec> lines;
  std::vector<Index> heights;

  BlockLines of(int rank) const {
    const Range range = lines.shares.of(rank);
    const UpdateLine* const first = lines.items.data() + range.begin;
    return {first, first + heights[rank], heights[rank], range.size() - heights[rank]};
  }
  Shares entries() const {
    std::vector<Index> counts(heights.size());
    for (int rank = 0; rank < lines.shares.ranks(); ++rank)
      counts[rank] = of(rank).height * of(rank).width;
    return Shares(counts);
  }
};

/// Sorts the local lines `own` of an `axis` by the rank of `target` that they go to. The first line
/// of the target is line `first` of the parent.
inline std::vector<std::vector<UpdateLine>> lines_by_owner(const BlockCyclic& axis, Range own,
                                                           const std::vector<int>& in_parent,
                                                           Index first, const BlockCyclic& target) {
  std::vector<std::vector<UpdateLine>> lists(target.ranks);
  for (Index line = own.begin; line < own.end; ++line) {
    const Index global = axis.global(line), there = in_parent[global] - first;
    const int owner = target.owner(there);
    lists[owner].push_back({static_cast<int>(line), static_cast<int>(global),
                            static_cast<int>(target.seen_by(owner).local(there))});
  }
  return lists;
}

/// Adds some local `rows` and `columns` of the update. Collective over the ranks of `to`.
template <class Scalar, class Exec>
void add_strip(const Exec& exec, const ChildUpdate<Scalar>& update, const UpdatePart& part,
               Range rows, Range columns, MatrixOn<Scalar, Exec>& to) {
  const ProcessGrid& grid = to.grid();
  const Communicator& comm = grid.all();
  const auto places = comm.all_gather(std::array{grid.my_row(), grid.my_column()});
  BlockLists<Exec> sent, received;
  comm.collectively([&] {
    const Distribution& layout = to.distribution();
    const std::array lists{
        lines_by_owner(update.rows, rows, *update.in_parent, part.rows.begin,
                       part.mirrored ? layout.columns() : layout.rows()),
        lines_by_owner(update.columns, columns, *update.in_parent, part.columns.begin,
                       part.mirrored ? layout.rows() : layout.columns())};
    std::vector<UpdateLine> lines;
    std::vector<Index> counts;
    for (const auto& [row, column] : places) {
      const auto &down = lists[part.mirrored][row], &across = lists[!part.mirrored][column];
      lines.insert(lines.end(), down.begin(), down.end());
      lines.insert(lines.end(), across.begin(), across.end());
      sent.heights.push_back(static_cast<Index>(down.size()));
      counts.push_back(static_cast<Index>(down.size() + across.size()));
    }
    sent.lines = {copy_to("lytikos::lines", exec, lines.data(), lines.size()), Shares(counts)};
  });
  received = {deliver(exec, comm, sent.lines), comm.all_to_all(sent.heights)};

  const Shares outgoing = sent.entries(), incoming = received.entries();
  std::shared_ptr<Scalar> packed, arrived;
  comm.collectively([&] {
    packed = comm.buffers().take<Scalar, Exec>("lytikos::updates_sent", outgoing.total());
    arrived = comm.buffers().take<Scalar, Exec>("lytikos::updates_received", incoming.total());
  });
  for (int rank = 0; rank < comm.size(); ++rank) {
    const BlockLines lines = sent.of(rank);
    for_each_entry("lytikos::pack_update", exec, lines.height, lines.width,
                   PackBlock<Scalar>{update.tile, lines, part.mirrored,
                                     packed.get() + outgoing.of(rank).begin});
  }
  Transport<Exec> transport(comm);
  transport.exchange(exec, comm, outgoing.buffers(packed.get()), incoming.buffers(arrived.get()))
      .wait();
  for (int rank = 0; rank < comm.size(); ++rank) {
    const BlockLines lines = received.of(rank);
    for_each_entry("lytikos::add_update", exec, lines.height, lines.width,
                   AddBlock<Scalar>{arrived.get() + incoming.of(rank).begin, lines, to.tile()});
  }
  exec.fence();
}

/// Collective over the ranks of `to`.
template <class Scalar, class Exec>
void add_update(const Exec& exec, const ChildUpdate<Scalar>& update, const UpdatePart& part,
                MatrixOn<Scalar, Exec>& to) {
  const auto lines_within = [&](const BlockCyclic& axis, Range of_parent) {
    const std::vector<int>& all = *update.in_parent;
    const auto from = [&](Index row) {
      return std::lower_bound(all.begin(), all.end(), row) - all.begin();
    };
    return axis.local({from(of_parent.begin), from(of_parent.end)});
  };
  const Range rows = lines_within(update.rows, part.rows),
              columns = lines_within(update.columns, part.columns);
  const Index strip =
      larger<Index>(1, entries_in_flight(is_device<Exec>) / larger<Index>(rows.size(), 1));
  for (Index first = columns.begin; to.grid().all().any(first < columns.end); first += strip) {
    const Range some = columns.piece(first, strip);
    const Index diagonal =
        some.empty() ? rows.end : update.rows.local(update.columns.global(first));
    add_strip<Scalar>(exec, update, part, rows.piece(larger(rows.begin, diagonal), rows.size()),
                      some, to);
  }
}

}  // namespace lytikos
