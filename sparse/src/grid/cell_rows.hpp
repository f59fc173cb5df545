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

/// v(a, b) gives the field at 3 x 3 nodes on the two axes across. The AxisBits that number `w`
/// stand for those two and then the last. weight(a, b, c) gives W on those sides of the three axes.
/// Rows with no `sides` stand for an axis that the grid lacks.
template <class Value, bool IsLossless, class RowsA, class RowsB, class Part, class Values,
          class Weights>
KOKKOS_FORCEINLINE_FUNCTION CrossSection<Value> cross_section(const RowsA& along_a,
                                                              const RowsB& along_b, const Part* w,
                                                              const Values& v,
                                                              const Weights& weight) {
  SumOfProducts<Value, IsLossless> of_G, of_H[2];
  for (int a = 0; a < RowsA::sides; ++a) {
    const auto Ta = [&](int n) { return along_a(a, [&](int m) { return v(m, n); }); };
    for (int b = 0; b < larger(RowsB::sides, 1); ++b) {
      Value G = w[1] * Ta(1), H = w[4] * v(1, 1) + w[5] * Ta(1);
      if constexpr (RowsB::sides > 0) {
        const Value Tb = along_b(b, [&](int n) { return v(1, n); }), Tab = along_b(b, Ta);
        G += w[2] * Tb + w[3] * Tab;
        H += w[6] * Tb + w[7] * Tab;
      }
      const Value before = weight(a, b, 0), after = weight(a, b, 1);
      const Value real[] = {doubled<0>(before), doubled<0>(after)},
                  imaginary[] = {doubled<1>(before), doubled<1>(after)};
      of_G.add(real[0] + real[1], imaginary[0] + imaginary[1], G);
      of_H[0].add(real[0], imaginary[0], H);
      of_H[1].add(real[1], imaginary[1], H);
    }
  }
  return {of_G(), {of_H[0](), of_H[1]()}};
}

/// Reads a square bundle of rows at entry k, or `further` along. nvcc would not let cross_section
/// call a host's lambda.
template <class Value, class Scalar, int Side>
struct RowsAt {
  const Scalar* const (&rows)[Side][Side];
  Index k;

  KOKKOS_FORCEINLINE_FUNCTION Value operator()(int a, int b, int further = 0) const {
    return load<Value>(rows[a][b] + k + further);
  }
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
    const Index first = first_;
    for_each_overlapping<Scalar>(
        nodes, [this, first, along_x, along_y, w, rows, cells](auto zero, Index k) {
          using Value = decltype(zero);
          const CrossSection<Value> section = cross_section<Value, IsLossless>(
              along_x, along_y, w, RowsAt<Value, Scalar, 3>{rows, k},
              RowsAt<Value, Scalar, 2>{cells, k});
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
