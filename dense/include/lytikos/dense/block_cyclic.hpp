#pragma once

#include <lytikos/core/index.hpp>

namespace lytikos {

/// One axis, the rows or the columns, of a block-cyclic layout, as one rank sees it. Blocks of
/// indices are dealt to the ranks in turn. All indices count from 0, and no call communicates.
struct BlockCyclic {
  /// The global number of indices.
  Index size = 0;
  /// The number of indices in a block.
  Index block = 1;
  /// The number of ranks along this axis of the process grid.
  int ranks = 1;
  /// This rank's position along the axis.
  int me = 0;
  /// The position of the rank that holds the first block.
  int first = 0;

  /// Returns the position of the rank that holds the index `global`.
  KOKKOS_INLINE_FUNCTION int owner(Index global) const {
    return ranks == 1 ? 0 : static_cast<int>((global / block + first) % ranks);
  }
  /// Returns whether this rank holds the index `global`.
  KOKKOS_INLINE_FUNCTION bool owns(Index global) const { return owner(global) == me; }

  /// Returns how many of this rank's indices lie before `global`. If this rank holds `global`, that
  /// number is its local index.
  KOKKOS_INLINE_FUNCTION Index local(Index global) const {
    if (ranks == 1) return global;  // which spares a small solve its divisions
    const Index round = block * ranks;
    return global / round * block + smaller(larger<Index>(global % round - offset(), 0), block);
  }
  /// Returns the local indices of this rank's part of the range `global`.
  KOKKOS_INLINE_FUNCTION Range local(Range global) const {
    return {local(global.begin), local(global.end)};
  }
  /// Returns the number of indices that this rank holds.
  KOKKOS_INLINE_FUNCTION Index local_size() const { return local(size); }

  /// Returns the global index of this rank's index `local`.
  KOKKOS_INLINE_FUNCTION Index global(Index local) const {
    return ranks == 1 ? local : local / block * block * ranks + offset() + local % block;
  }

  /// Returns the global indices from this rank's index `local` to the end of its block.
  Range global_run(Index local) const {
    return Range{0, size}.piece(global(local), block - local % block);
  }

  /// Returns the same axis as the rank at position `rank` sees it.
  BlockCyclic seen_by(int rank) const { return {size, block, ranks, rank, first}; }

  bool operator==(const BlockCyclic& other) const {
    return size == other.size && block == other.block && ranks == other.ranks && me == other.me &&
           first == other.first;
  }

 private:
  KOKKOS_INLINE_FUNCTION Index offset() const { return (me - first + ranks) % ranks * block; }
};

}  // namespace lytikos
