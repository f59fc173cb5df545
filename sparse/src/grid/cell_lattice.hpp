// The compact Laplacian with a weight W for each cell between the nodes:
//
//   L = Σ over cells of W (w_x T⊗I⊗I + w_y I⊗T⊗I + w_xy T⊗T⊗I + … + w_xyz T⊗T⊗T)
//
// Along each axis of a cell, T = [1 −1; −1 1] and I = diag(½, ½). Cell n lies before node n, so an
// axis has one more cell than nodes. With W = 1 this is the Laplacian of CompactLattice, and the
// same bodies run on both.
#pragma once

#include "core/internal/compat/rolled.hpp"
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

/// The cross-section across x at a node of plane i. A halo has cells only on its inner side, and
/// its other sums are of no use.
template <class Scalar>
KOKKOS_FORCEINLINE_FUNCTION CrossSection<Scalar> across_x(const CellLattice<Scalar>& L,
                                                          const Scalar* node, Index i, Index j,
                                                          Index k) {
  CrossSection<Scalar> section{};
  LYTIKOS_ROLLED
  for (int quadrant = 0; quadrant < 4; ++quadrant) {
    const int a = quadrant / 2, b = quadrant % 2;
    const Scalar* const beside = node + CompactLattice<Scalar>::step(j, 2 * a, L.ny) * L.nz;
    const Index next = CompactLattice<Scalar>::step(k, 2 * b, L.nz);
    const auto along_y = [&](Index n) {
      return L.y.own[a][j] * node[n] + L.y.other[a][j] * beside[n];
    };
    const Scalar Ty = along_y(0), Tz = L.z.own[b][k] * node[0] + L.z.other[b][k] * node[next],
                 Tyz = L.z.own[b][k] * Ty + L.z.other[b][k] * along_y(next);
    const Scalar G = L.w[y_bit] * Ty + L.w[z_bit] * Tz + L.w[y_bit + z_bit] * Tyz,
                 H = L.w[x_bit] * node[0] + L.w[x_bit + y_bit] * Ty + L.w[x_bit + z_bit] * Tz +
                     L.w[x_bit + y_bit + z_bit] * Tyz;
    const Scalar before = L.cells(larger<Index>(i, 0), j, 0, a)[k + b],
                 after = L.cells(smaller(i + 1, L.planes), j, 0, a)[k + b];
    section.G += (before + after) * G;
    section.H[0] += before * H;
    section.H[1] += after * H;
  }
  return section;
}

/// The shape for devices. A thread takes each plane's cross-section once. Between planes it holds
/// the terms of the next site that it knows so far.
template <class Scalar, class Body>
KOKKOS_FORCEINLINE_FUNCTION void march_along_x(const CellLattice<Scalar>& L, Range planes, Index j,
                                               Index k, const Body& body, Scalar* sums) {
  const Index in_plane = j * L.nz + k;
  Scalar here{}, behind{}, known{};
  for (Index i = planes.begin - 1; i <= planes.end; ++i) {
    const Scalar* const node = body.x.plane(i, L.planes, L.plane_size()) + in_plane;
    const CrossSection<Scalar> section = across_x(L, node, i, j, k);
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
