#pragma once

#include <lytikos/core/index.hpp>

namespace lytikos {

/// The rows, or the columns, of a matrix as one rank sees them: dealt in blocks to `ranks` ranks,
/// starting with rank `first`.
struct BlockCyclic {
  Index size = 0;
  Index block = 1;
  int ranks = 1;
  int me = 0;
  int first = 0;

  KOKKOS_INLINE_FUNCTION int owner(Index global) const {
    return ranks == 1 ? 0 : static_cast<int>((global / block + first) % ranks);
  }
  KOKKOS_INLINE_FUNCTION bool owns(Index global) const { return owner(global) == me; }

  /// How many of this rank's indices lie before `global`: its local index, if this rank owns it.
  KOKKOS_INLINE_FUNCTION Index local(Index global) const {
    if (ranks == 1) return global;  // which spares a small solve its divisions
    const Index round = block * ranks;
    return global / round * block + smaller(larger<Index>(global % round - offset(), 0), block);
  }
  KOKKOS_INLINE_FUNCTION Range local(Range global) const {
    return {local(global.begin), local(global.end)};
  }
  KOKKOS_INLINE_FUNCTION Index local_size() const { return local(size); }

  KOKKOS_INLINE_FUNCTION Index global(Index local) const {
    return ranks == 1 ? local : local / block * block * ranks + offset() + local % block;
  }

  /// The global indices of the block that starts at `local`, or of what is left of that block.
  Range global_run(Index local) const {
    return Range{0, size}.piece(global(local), block - local % block);
  }

  BlockCyclic seen_by(int rank) const { return {size, block, ranks, rank, first}; }

  bool operator==(const BlockCyclic& other) const {
    return size == other.size && block == other.block && ranks == other.ranks && me == other.me &&
           first == other.first;
  }

 private:
  KOKKOS_INLINE_FUNCTION Index offset() const { return (me - first + ranks) % ranks * block; }
};

}  // namespace lytikos
