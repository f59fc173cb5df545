#pragma once

#include <vector>

#include <lytikos/comm/transport.hpp>
#include <lytikos/core/memory.hpp>
#include <lytikos/dense/block_cyclic.hpp>
#include <lytikos/dense/tile.hpp>

namespace lytikos {

/// Between global rows.
struct RowMove {
  Index from;
  Index to;
};

/// The net effect of swapping each row i of `rows`, in turn, with row pivots[i].
std::vector<RowMove> moves_of_swaps(const std::vector<Index>& pivots, Range rows);

/// The moves that take each row i from `first` on to row destinations[i].
std::vector<RowMove> moves_to(const std::vector<Index>& destinations, Index first);

/// A local row, and the run of the list that travels with it in one message.
struct RowSlot {
  Index row;
  Range message;
};

/// Moves many rows at once, within a rank and between the ranks of a process column.
template <class Scalar, class Exec>
class RowShuffle {
 public:
  /// Allocates on this rank alone, for plans of up to `most_moves` moves. `width` columns of such a
  /// plan travel together, and more of a shorter one.
  RowShuffle(const Communicator& column, const BlockCyclic& rows, Index most_moves, Index width);

  /// Every rank of the column gives the same moves.
  void plan(const Exec& exec, const std::vector<RowMove>& moves);
  /// Applies the plan to a tile that has all local rows. The last kernels are left queued.
  void apply(const Exec& exec, Transport<Exec>& transport, Tile<Scalar> tile);

 private:
  void apply_at_once(const Exec& exec, Transport<Exec>& transport, Tile<Scalar> tile);

  Communicator column_;
  BlockCyclic rows_;
  Index elements_;  // that the rows in flight may take, by a count on which all ranks agree
  Index width_ = 1;
  // The slots, as ranges of one list: where moves within the rank start and end, and by peer what
  // is sent and what is received.
  Range kept_from_, kept_to_;
  std::vector<Range> sent_, received_;
  std::vector<RowSlot> host_slots_;
  Array<RowSlot, Exec> slots_;
  Array<Scalar, Exec> buffer_;
};

}  // namespace lytikos
