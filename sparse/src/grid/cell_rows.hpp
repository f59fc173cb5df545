// The Laplacian of weighted cells in the shape for hosts. The cross-sections of a run of a row go
// into three short buffers, and T_z is applied to two of those.
#pragma once

#include "sparse/src/grid/cell_lattice.hpp"
#include "sparse/src/grid/compact_rows.hpp"

namespace lytikos {

/// HalfRows where an axis is plain, without its coupling.
struct PlainHalfRows {
  static constexpr int sides = 2;

  template <class Values>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(int side, const Values& value) const {
    return value(1) - value(2 * side);
  }
};

/// The sum of both HalfRows, where the cells on both sides have the same weights.
template <class Scalar>
struct WholeRow {
  static constexpr int sides = 1;
  Scalar lower, centre, upper;

  explicit WholeRow(const HalfRows<Scalar>& halves)
      : lower(halves.other[0]), centre(halves.own[0] + halves.own[1]), upper(halves.other[1]) {}

  template <class Values>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(int, const Values& value) const {
    const auto before = value(0), here = value(1), after = value(2);
    return lower.real() * before + centre.real() * here + upper.real() * after +
           swapped(conjugate(lower.imag() * before + centre.imag() * here + upper.imag() * after));
  }
};

struct NoRows {
  static constexpr int sides = 0;
};

/// The cross-sections on a run of a row, and on one more node at either end.
template <class Scalar>
class CellRun {
 public:
  static constexpr Index longest = 256;

  CellRun(const CellLattice<Scalar>& L, const Field<Scalar>& x, Index i, Index j, Range run)
      : first_(run.begin - 1) {
    after_[0] = before_[run.size() + 1] = Scalar();
    const Range nodes{larger<Index>(first_, 0), smaller(run.end + 1, L.nz)};
    const auto with = [&](const auto& along_x, const auto& along_y) {
      if (L.is_lossless) fill<true>(L, x, i, j, nodes, along_x, along_y);
      else fill<false>(L, x, i, j, nodes, along_x, along_y);
    };
    const bool plain_x = L.x.plain.contains(i), plain_y = L.y.plain.contains(j),
               whole_x = !L.x.varying.contains(i), whole_y = !L.y.varying.contains(j);
    const PlainHalfRows plain;
    if (L.next_row == 0 && plain_x) with(plain, NoRows());
    else if (L.next_row == 0) fill<false>(L, x, i, j, nodes, L.x.at(i), NoRows());
    else if (plain_x && plain_y) with(plain, plain);
    else if (plain_x && whole_y) with(plain, WholeRow(L.y.at(j)));
    else if (whole_x && plain_y) with(WholeRow(L.x.at(i)), plain);
    else if (whole_x && whole_y) with(WholeRow(L.x.at(i)), WholeRow(L.y.at(j)));
    else fill<false>(L, x, i, j, nodes, L.x.at(i), L.y.at(j));
  }

  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION Value laplacian(const CellAxis<Scalar>& z, Index k) const {
    const auto at = [&](const Scalar* buffer, int n) {
      return load<Value>(buffer + (k - first_) + n);
    };
    if (z.plain.begin <= k && k + entries_in<Value, Scalar> <= z.plain.end) {
      return at(G_, 0) +
             z.coupling * ((at(before_, 0) - at(after_, -1)) + (at(after_, 0) - at(before_, 1)));
    }
    return at(G_, 0) + load<Value>(z.own[0] + k) * at(before_, 0) +
           load<Value>(z.other[0] + k) * at(after_, -1) +
           load<Value>(z.own[1] + k) * at(after_, 0) + load<Value>(z.other[1] + k) * at(before_, 1);
  }

 private:
  /// What such rows leave to the weight of a product that has the axis' T, or else its I.
  template <class Rows>
  static Real<Scalar> factor_of(const CellAxis<Scalar>& axis, bool has_difference) {
    if (has_difference) return std::is_same_v<Rows, PlainHalfRows> ? axis.coupling : 1;
    return Rows::sides == 2 ? 1 : 2;
  }

  template <bool IsLossless, class RowsX, class RowsY>
  void fill(const CellLattice<Scalar>& L, const Field<Scalar>& x, Index i, Index j, Range nodes,
            const RowsX along_x, const RowsY along_y) {
    Real<Scalar> w[8];
    for (int n = 0; n < 8; ++n) {
      w[n] = L.w[n] * factor_of<RowsX>(L.x, n % 2 == 1) * factor_of<RowsY>(L.y, n / 2 % 2 == 1);
    }
    const Scalar *rows[3][3], *cells[2][2];
    for (int n = 0; n < 9; ++n) {
      rows[n / 3][n % 3] = x.plane(i + n / 3 - 1, L.planes, L.plane_size()) +
                           (j + CompactLattice<Scalar>::step(j, n % 3, L.ny)) * L.nz;
    }
    for (int n = 0; n < 4; ++n) cells[n / 2][n % 2] = L.cells(i, j, n / 2, n % 2);
    for_each_overlapping<Scalar>(nodes, [=, first = first_](auto zero, Index k) {
      using Value = decltype(zero);
      const CrossSection<Value> section = cross_section<Value, IsLossless>(
          along_x, along_y, w, [&](int a, int b) { return load<Value>(rows[a][b] + k); },
          [&](int a, int b, int c) { return load<Value>(cells[a][b] + k + c); });
      store(G_ + (k - first), section.G);
      store(before_ + (k - first), section.H[0]);
      store(after_ + (k - first), section.H[1]);
    });
  }

  Index first_;
  // A union spares them being set to zero.
  union {
    Scalar G_[longest + 2];
  };
  union {
    Scalar before_[longest + 2];
  };
  union {
    Scalar after_[longest + 2];
  };
};

template <class Scalar, class Body>
void for_row(const CellLattice<Scalar>& L, Index i, Index j, const Body& body,
             Totals<Body>& totals) {
  for_runs<CellRun<Scalar>, Scalar>(L, i, j, body, totals);
}

}  // namespace lytikos
