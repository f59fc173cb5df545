// Extend-add across ranks: the updates of a shared front's children, wherever they lie, reach the
// block-cyclic matrices of that front.
#pragma once

#include <lytikos/dense/redistribution.hpp>

namespace lytikos {

/// A rank's part of the lower triangle of an update.
template <class Scalar>
struct ChildUpdate {
  Tile<Scalar> tile;
  BlockCyclic rows, columns;
  /// For each of its rows, the row in the parent.
  const int* in_parent = nullptr;
  /// How many of those are the parent's pivots. They come first.
  Index pivots = 0;
};

/// The part of an update that goes to one matrix, whose entry (0, 0) is at (top, left) of the
/// front.
struct UpdatePart {
  Range rows, columns;
  Index top, left;
  /// Whether it goes above the diagonal instead.
  bool mirrored = false;
};

template <class Scalar>
struct ListEntries {
  ChildUpdate<Scalar> update;
  UpdatePart part;
  /// Local.
  Range rows, columns;
  MatrixEntry<Scalar>* entries;

  KOKKOS_FUNCTION void operator()(Index down, Index across) const {
    const Index i = rows.begin + down, j = columns.begin + across;
    const Index from_row = update.rows.global(i), from_column = update.columns.global(j);
    const Index row = update.in_parent[from_row] - part.top;
    const Index column = update.in_parent[from_column] - part.left;
    const bool counts = part.mirrored ? from_row > from_column : from_row >= from_column;
    entries[down + across * rows.size()] = {part.mirrored ? column : row,
                                            part.mirrored ? row : column,
                                            counts ? update.tile(i, j) : Scalar()};
  }
};

/// The entries that travel at once from each rank.
constexpr Index entries_in_flight = Index{1} << 16;

/// Collective over the ranks of `to`.
template <class Scalar, class Exec>
void add_update(const Exec& exec, const ChildUpdate<Scalar>& update, const UpdatePart& part,
                MatrixOn<Scalar, Exec>& to) {
  const Communicator& comm = to.grid().all();
  const Range rows = update.rows.local(part.rows), columns = update.columns.local(part.columns);
  const Index strip = larger<Index>(1, entries_in_flight / larger<Index>(rows.size(), 1));
  Array<MatrixEntry<Scalar>, Exec> entries;
  comm.collectively([&] {
    entries = allocate<MatrixEntry<Scalar>, Exec>("lytikos::entries", rows.size(),
                                                  smaller(strip, columns.size()));
  });
  for (Index first = columns.begin; comm.any(first < columns.end); first += strip) {
    const Range some = columns.piece(first, strip);
    const Index diagonal =
        some.empty() ? rows.end : update.rows.local(update.columns.global(first));
    const Range below = rows.piece(larger(rows.begin, diagonal), rows.size());
    for_each_entry("lytikos::list_update", exec, below.size(), some.size(),
                   ListEntries<Scalar>{update, part, below, some, entries.data()});
    add_entries<Scalar>(exec, entries.data(), below.size() * some.size(), to);
  }
}

}  // namespace lytikos
