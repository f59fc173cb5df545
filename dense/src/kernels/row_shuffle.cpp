#include "dense/src/kernels/row_shuffle.hpp"

#include <numeric>

#include <lytikos/core/launch.hpp>

namespace lytikos {

std::vector<RowMove> moves_of_swaps(const std::vector<Index>& pivots, Range rows) {
  Range reach = rows;
  for (Index i = rows.begin; i < rows.end; ++i) {
    reach = {smaller(reach.begin, pivots[i]), larger(reach.end, pivots[i] + 1)};
  }
  std::vector<Index> sources(reach.size());
  std::iota(sources.begin(), sources.end(), reach.begin);
  const auto source = [&](Index row) -> Index& { return sources[row - reach.begin]; };
  for (Index i = rows.begin; i < rows.end; ++i) std::swap(source(i), source(pivots[i]));
  std::vector<RowMove> moves;
  for (Index to = reach.begin; to < reach.end; ++to) {
    if (source(to) != to) moves.push_back({source(to), to});
  }
  return moves;
}

std::vector<RowMove> moves_to(const std::vector<Index>& destinations, Index first) {
  std::vector<RowMove> moves;
  for (Index i = first; i < static_cast<Index>(destinations.size()); ++i) {
    if (destinations[i] != i) moves.push_back({i, destinations[i]});
  }
  return moves;
}

namespace {

/// Copies the rows of some slots to or from a buffer, in which each message is a contiguous tile.
template <class Scalar, class Exec>
void pack_rows(const Exec& exec, bool pack, const RowSlot* slots, Range range, Tile<Scalar> tile,
               Scalar* buffer) {
  for_each_entry(
      "lytikos::pack_rows", exec, range.size(), tile.columns, KOKKOS_LAMBDA(Index i, Index j) {
        const RowSlot slot = slots[range.begin + i];
        const Index before = slot.message.begin - range.begin;
        Scalar& packed = buffer[before * tile.columns + j * slot.message.size() + i - before];
        if (pack) packed = tile(slot.row, j);
        else tile(slot.row, j) = packed;
      });
}

/// For CPUs: a column at a time, so that its rows are written while they are still in the cache.
/// No hardware foresees the rows of the next column, so they are asked for.
template <class Scalar, class Exec>
void move_down_columns(const Exec& exec, const RowSlot* from, const RowSlot* to, Index count,
                       Tile<Scalar> tile) {
  if (count == 0) return;
  // Short lists leave more of the first cache to the columns.
  std::vector<int> sources(count), targets(count);
  for (Index i = 0; i < count; ++i) {
    sources[i] = static_cast<int>(from[i].row);
    targets[i] = static_cast<int>(to[i].row);
  }
  for_each_share("lytikos::move_rows", exec, {0, tile.columns}, threads_for(exec, tile.columns, 8),
                 [&](Range share, Index) {
                   std::vector<Scalar> held(count);
                   for (Index j = share.begin; j < share.end; ++j) {
                     Scalar* const column = &tile(0, j);
                     const Scalar* const next = &tile(0, smaller(j + 1, share.end - 1));
                     for (Index i = 0; i < count; ++i) {
                       __builtin_prefetch(next + sources[i], 1);
                       held[i] = column[sources[i]];
                     }
                     for (Index i = 0; i < count; ++i) column[targets[i]] = held[i];
                   }
                 });
}

}  // namespace

template <class Scalar, class Exec>
RowShuffle<Scalar, Exec>::RowShuffle(const Communicator& column, const BlockCyclic& rows,
                                     Index most_moves, Index width)
    : column_(column), rows_(rows) {
  const Index most_here = smaller(most_moves, rows.seen_by(rows.first).local_size());
  elements_ = most_here * larger<Index>(width, 1);
  // Moves within the rank pass through the buffer in the device's shape alone.
  const Index sides = rows.ranks > 1 ? 2 : has_device_shape<Exec>() ? 1 : 0;
  slots_ = allocate<RowSlot, Exec>("lytikos::row_slots", 2 * most_here);
  buffer_ = allocate<Scalar, Exec>("lytikos::moving_rows", sides * elements_);
}

template <class Scalar, class Exec>
void RowShuffle<Scalar, Exec>::plan(const Exec& exec, const std::vector<RowMove>& moves) {
  std::vector<std::vector<Index>> leaving(rows_.ranks), arriving(rows_.ranks);
  std::vector<Index> moves_from(rows_.ranks);
  Index most = 1;
  for (const RowMove& move : moves) {
    const int source = rows_.owner(move.from), target = rows_.owner(move.to);
    if (source == rows_.me) leaving[target].push_back(rows_.local(move.from));
    if (target == rows_.me) arriving[source].push_back(rows_.local(move.to));
    most = larger(most, ++moves_from[source]);
  }
  width_ = larger<Index>(1, elements_ / most);

  host_slots_.clear();
  const auto append = [&](const std::vector<Index>& rows) {
    const auto begin = static_cast<Index>(host_slots_.size());
    const Range message{begin, begin + static_cast<Index>(rows.size())};
    for (const Index row : rows) host_slots_.push_back({row, message});
    return message;
  };
  kept_from_ = append(std::exchange(leaving[rows_.me], {}));
  kept_to_ = append(std::exchange(arriving[rows_.me], {}));
  sent_.clear();
  received_.clear();
  for (const auto& rows : leaving) sent_.push_back(append(rows));
  for (const auto& rows : arriving) received_.push_back(append(rows));
  upload(exec, slots_.data(), host_slots_.data(), static_cast<Index>(host_slots_.size()));
}

template <class Scalar, class Exec>
void RowShuffle<Scalar, Exec>::apply(const Exec& exec, Transport<Exec>& transport,
                                     Tile<Scalar> tile) {
  const Range all{0, tile.columns};
  for (Index j = 0; j < all.end; j += width_) {
    apply_at_once(exec, transport, tile.columns_in(all.piece(j, width_)));
  }
}

template <class Scalar, class Exec>
void RowShuffle<Scalar, Exec>::apply_at_once(const Exec& exec, Transport<Exec>& transport,
                                             Tile<Scalar> tile) {
  const RowSlot* const slots = slots_.data();
  const auto place_of = [&](Range range) {
    return buffer_.data() + (rows_.ranks > 1 ? range.begin * tile.columns : 0);
  };
  const auto message = [&](Range range) {
    return Buffer(place_of(range), range.size() * tile.columns);
  };
  const Range leaving{sent_.front().begin, sent_.back().end};
  const Range arriving{received_.front().begin, received_.back().end};

  pack_rows(exec, true, slots, leaving, tile, place_of(leaving));
  const int tag = column_.next_tag();
  Transfer transfer;
  for (int peer = 0; peer < rows_.ranks; ++peer) {
    transfer += transport.receive(exec, column_, message(received_[peer]), peer, tag);
    transfer += transport.send(exec, column_, message(sent_[peer]), peer, tag);
  }
  if (has_device_shape<Exec>()) {
    pack_rows(exec, true, slots, kept_from_, tile, place_of(kept_from_));
    pack_rows(exec, false, slots, kept_to_, tile, place_of(kept_from_));
  } else if constexpr (!is_device<Exec>) {
    move_down_columns(exec, slots + kept_from_.begin, slots + kept_to_.begin, kept_to_.size(),
                      tile);
  }
  transfer.wait();
  pack_rows(exec, false, slots, arriving, tile, place_of(arriving));
}

#define INSTANTIATE(S, Exec) template class RowShuffle<S, Exec>;
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
