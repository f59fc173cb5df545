// Writes a block as U V with few columns in U, by Gaussian elimination with complete pivoting. It
// stops when no entry of the rest exceeds the tolerance, so that bounds the error of each entry.
#pragma once

#include <cstring>

#include "core/internal/compat/any_caller.hpp"
#include "sparse/src/direct/executors.hpp"
#include "sparse/src/direct/move_columns.hpp"

namespace lytikos {

/// Orders numbers by size, with NaN as the largest. A maximum of these vectorizes.
KOKKOS_FORCEINLINE_FUNCTION std::int32_t size_key(float x) {
  std::int32_t bits = 0;
  memcpy(&bits, &x, sizeof bits);
  return bits & INT32_MAX;
}

/// Returns the place of the entry with the largest part, in a tile without gaps.
template <class Scalar>
Index place_of_largest(const OneThread&, Tile<Scalar> tile) {
  constexpr Index parts = is_complex<Scalar> ? 2 : 1;
  const auto* const numbers = reinterpret_cast<const Real<Scalar>*>(tile.data);
  const Index length = parts * tile.rows;
  std::int32_t largest = -1;
  Index place = 0;
  for (Index first = 0; first < length * tile.columns; first += length) {
    std::int32_t of_column = 0;
    for (Index n = first; n < first + length; ++n)
      of_column = larger(of_column, size_key(static_cast<float>(numbers[n])));
    place = of_column > largest ? first : place;
    largest = larger(largest, of_column);
  }
  while (size_key(static_cast<float>(numbers[place])) != largest) ++place;
  return place / parts;
}

template <class Scalar, class Exec>
KOKKOS_FUNCTION Index place_of_largest(const OneTeam<Exec>& executor, Tile<Scalar> tile) {
  Index best = 0;
  reduce_in_team(
      executor.team, {0, tile.rows * tile.columns},
      [&](Index n, Index& own) {
        own = larger(own, Index{size_key(static_cast<float>(abs1(tile.data[n])))} << 32 | n);
      },
      Kokkos::Max<Index>(best));
  return best & INT32_MAX;
}

/// Copies the column and the row of a pivot.
template <class Scalar>
struct TakeCross {
  Tile<Scalar> rest, U, V;
  Index row, column, rank;
  Scalar inverse;

  KOKKOS_FUNCTION void operator()(Index n, Index) const {
    if (n < rest.rows) U(n, rank) = rest(n, column);
    else V(rank, n - rest.rows) = inverse * rest(row, n - rest.rows);
  }
};

template <class Scalar>
struct CrossApproximation {
  /// `workspace` has room for twice the entries of a block of this size.
  KOKKOS_FUNCTION CrossApproximation(Index rows, Index columns, Scalar* workspace)
      : most(rows * columns / (rows + columns)),
        rest{workspace, rows, columns, rows},
        U{workspace + rows * columns, rows, most, rows},
        V{U.data + rows * most, most, columns, most} {}

  /// A higher rank would save nothing.
  Index most;
  Tile<Scalar> rest, U, V;

  /// Returns the rank, or −1 if it would exceed `most`.
  LYTIKOS_ANY_CALLER
  template <class Executor>
  KOKKOS_FUNCTION int find(const Executor& executor, Tile<Scalar> block, double tolerance) const {
    executor.each(rest.rows, rest.columns, MoveColumns<Scalar>{block, rest});
    for (int rank = 0;; ++rank) {
      const Index place = place_of_largest(executor, rest);
      const Scalar pivot = rest.data[place];
      if (modulus(pivot) <= tolerance) return rank;
      if (rank == most) return -1;
      executor.each(rest.rows + rest.columns, 1,
                    TakeCross<Scalar>{rest, U, V, place % rest.rows, place / rest.rows, rank,
                                      Scalar(1) / pivot});
      executor.subtract_multiples(rest, &U(0, rank), RowOf{V, rank});
    }
  }

  struct RowOf {
    Tile<Scalar> tile;
    Index row;
    KOKKOS_FUNCTION Scalar operator()(Index j) const { return tile(row, j); }
  };
};

}  // namespace lytikos
