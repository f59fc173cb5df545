// The compact Laplacian with a weight W for each cell between the nodes:
//
//   L = Σ over cells of W (w_x T⊗I⊗I + w_y I⊗T⊗I + w_xy T⊗T⊗I + … + w_xyz T⊗T⊗T)
//
// Along each axis of a cell, T = [1 −1; −1 1] and I = diag(½, ½). Cell n lies before node n, so an
// axis has one more cell than nodes. With W = 1 this is the Laplacian of CompactLattice, and the
// same bodies run on both.
#pragma once

#include "sparse/src/grid/compact_lattice.hpp"

namespace lytikos {

/// A node's row of T in the cell before it (side 0) and in the cell after it (side 1).
template <class Scalar>
struct HalfRows {
  static constexpr int sides = 2;
  Scalar own[2], other[2];

  /// value(n) gives the field at the node before, at the node itself and at the node after.
  template <class Values>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(int side, const Values& value) const {
    const auto here = value(1), there = value(2 * side);
    return own[side].real() * here + other[side].real() * there +
           swapped(conjugate(own[side].imag() * here + other[side].imag() * there));
  }
};

template <class Scalar>
struct CellAxis {
  const Scalar *own[2], *other[2];
  /// At these nodes both rows are `coupling` times (1, −1).
  Range plain;
  Real<Scalar> coupling;
  /// At any other node the cells on both sides have the same weights.
  Range varying;

  KOKKOS_FORCEINLINE_FUNCTION HalfRows<Scalar> at(Index n) const {
    return {{own[0][n], own[1][n]}, {other[0][n], other[1][n]}};
  }
  /// The same axis, with its nodes counted from `first`.
  CellAxis from(Index first) const {
    return {{own[0] + first, own[1] + first},
            {other[0] + first, other[1] + first},
            {plain.begin - first, plain.end - first},
            coupling,
            {varying.begin - first, varying.end - first}};
  }
};

template <class Scalar>
struct CellLattice : Box {
  CellAxis<Scalar> x, y, z;
  /// They include a ½ for each factor I.
  Real<Scalar> w[8];
  const Scalar* W;
  /// The way to the next cell along x and y. A 2D grid has one cell along y, and no way to another.
  Index next_plane, next_row;
  /// It may be set if no weight has an imaginary part, which saves a host a third of the work.
  bool is_lossless = false;

  /// The cells that lie on the given sides of the nodes of a row.
  KOKKOS_FORCEINLINE_FUNCTION const Scalar* cells(Index i, Index j, int x_side, int y_side) const {
    return W + (i + x_side) * next_plane + (j + y_side) * next_row;
  }

  /// Sets `weights` to those of the eight cells around a node, by the sum of their sides' AxisBits.
  KOKKOS_FORCEINLINE_FUNCTION void around(Index i, Index j, Index k, Scalar* weights) const {
    for (int n = 0; n < 8; ++n) weights[n] = cells(i, j, n % 2, n / 2 % 2)[k + n / 4];
  }

  /// The entry that joins a node to its neighbour `away`, whose parts are −1, 0 or 1. `weights` are
  /// those around the node, and null means ones.
  template <class Weight>
  KOKKOS_FUNCTION Scalar entry(Index i, Index j, Index k, const int (&away)[3],
                               const Weight* weights) const {
    const HalfRows<Scalar> rows[] = {x.at(i), y.at(j), z.at(k)};
    Scalar sum = 0;
    for (int cell = 0; cell < 8; ++cell) {
      Scalar T[3];
      Real<Scalar> I[3];
      bool joins = true;
      for (int a = 0; a < 3; ++a) {
        const int side = (cell >> a) % 2;
        joins = joins && away[a] != 1 - 2 * side;
        I[a] = away[a] == 0;
        T[a] = away[a] == 0 ? rows[a].own[side] : rows[a].other[side];
      }
      if (!joins) continue;
      const auto across = [&](const Real<Scalar>* of) {
        return (of[0] * I[0] + of[x_bit] * T[0]) * I[1] +
               (of[y_bit] * I[0] + of[x_bit + y_bit] * T[0]) * T[1];
      };
      const Scalar term = across(w) * I[2] + across(w + z_bit) * T[2];
      sum += weights ? scalar_cast<Scalar>(weights[cell]) * term : term;
    }
    return sum;
  }
};

/// What the cells around a node make of a field across the last axis, where L = G ⊗ I + H ⊗ T.
template <class Value>
struct CrossSection {
  /// The sum of W G over all the cells, and that of W H over the cells on each side.
  Value G, H[2];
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

/// The shape for devices. A thread reads nine nodes of each plane once. Between planes it holds the
/// terms of the next site that it knows so far.
template <class Scalar, class Body>
KOKKOS_FORCEINLINE_FUNCTION void march_along_x(const CellLattice<Scalar>& L, Range planes, Index j,
                                               Index k, const Body& body, Scalar* sums) {
  const HalfRows<Scalar> along_y = L.y.at(j), along_z = L.z.at(k);
  Real<Scalar> w[8];
  for (int n = 0; n < 8; ++n) w[n] = L.w[n % 4 * 2 + n / 4];
  int to_row[3], to_node[3];
  for (int n = 0; n < 3; ++n) {
    to_row[n] = static_cast<int>(CompactLattice<Scalar>::step(j, n, L.ny) * L.nz);
    to_node[n] = static_cast<int>(CompactLattice<Scalar>::step(k, n, L.nz));
  }
  const Index in_plane = j * L.nz + k;
  Scalar here{}, behind{}, known{};
  for (Index i = planes.begin - 1; i <= planes.end; ++i) {
    const Scalar* const node = body.x.plane(i, L.planes, L.plane_size()) + in_plane;
    // The halos have cells only on the inner side, and their other sums are not used.
    const Scalar* const cells[] = {L.cells(larger<Index>(i, 0), j, 0, 0) + k,
                                   L.cells(smaller(i + 1, L.planes), j, 0, 0) + k};
    const CrossSection<Scalar> section = cross_section<Scalar, false>(
        along_y, along_z, w, [&](int a, int b) { return node[to_row[a] + to_node[b]]; },
        [&](int a, int b, int c) { return cells[c][a * L.next_row + b]; });
    if (i > planes.begin) {
      body(CompactSite<Scalar>{{(i - 1) * L.plane_size() + in_plane},
                               here,
                               known + L.x.other[1][i - 1] * section.H[0]},
           sums);
    }
    if (planes.contains(i)) {
      known = section.G + L.x.other[0][i] * behind + L.x.own[0][i] * section.H[0] +
              L.x.own[1][i] * section.H[1];
    }
    here = *node;
    behind = section.H[1];
  }
}

}  // namespace lytikos
