// The factor of a rank's own fronts, where kernels see it.
//
// A front of a symmetric or Hermitian matrix has one side, its lower triangle. A front of any other
// matrix has a second side, the lower triangle of its transpose, and the same code serves both.
#pragma once

#include <functional>

#include <lytikos/core/scalar.hpp>
#include <lytikos/dense/tile.hpp>

#include "sparse/src/direct/front_schedule.hpp"

namespace lytikos {

template <class Scalar>
KOKKOS_INLINE_FUNCTION Tile<Scalar> part_of(const Tile<Scalar>& tile, Index top, Index left,
                                            Index rows, Index columns) {
  return {tile.data + top + left * tile.stride, rows, columns, tile.stride};
}

struct FrontSymmetry {
  int sides = 1;
  bool hermitian = false;

  KOKKOS_FUNCTION int other(int side) const { return sides - 1 - side; }
  /// Turns an entry of the other side into what it is for this one.
  template <class Scalar>
  KOKKOS_FORCEINLINE_FUNCTION Scalar mirror(const Scalar& x) const {
    return is_complex<Scalar> && hermitian ? conjugate(x) : x;
  }
};

/// A row of the block diagonal matrix D, and of its inverse.
template <class Scalar>
struct Pivot {
  Scalar own, other, inverse_own, inverse_other;
  /// The way to the other row of a block of order 2, or zero.
  int partner;
  /// For each side, the front's pivot that has moved here.
  int origin[2];
  /// The largest term that it has added to an entry, if that is notable. It is infinite if the
  /// pivot was raised.
  float growth;
};

template <class Scalar>
struct FrontTables {
  const Front* fronts;
  const int* places;
  Scalar* factor;
  /// The entries of one side.
  Index side_entries;
  /// By Front::first_pivot.
  Pivot<Scalar>* pivots;
  Index panel;
  FrontSymmetry symmetry;

  /// Before the elimination it holds the matrix's own entries, in the lower triangle. The diagonal
  /// of the second side is not read.
  KOKKOS_FUNCTION Tile<Scalar> factor_of(const Front& front, int side = 0) const {
    return {factor + side * side_entries + front.factor, front.rows(), front.pivots,
            larger(front.rows(), 1)};
  }
  KOKKOS_FUNCTION const int* slots(const Front& front) const { return places + front.first_row; }
  KOKKOS_FUNCTION const int* in_parent(const Front& front) const {
    return slots(front) + front.pivots;
  }
};

/// Sets all columns of a compressed front, which `tables` has, to the matrix's entries.
template <class Scalar>
using FillCompressed = std::function<void(int front, const FrontTables<Scalar>& tables)>;

template <class Scalar>
struct PivotRules {
  /// A smaller pivot is raised to this size.
  Real<Scalar> floor = 0;
  /// Terms above this size are noted as growth.
  Real<Scalar> notable_growth = Real<Scalar>(infinity);
  /// A floor for each pivot, by Front::first_pivot, in place of the common one. It may be null.
  const Real<Scalar>* floors = nullptr;
  /// The error that compression may leave in an entry of W.
  double compression = 0;
};

}  // namespace lytikos
