// The derivatives of λᵀ A x by the terms of each cell.
#pragma once

#include "sparse/src/grid/cell_stencil.hpp"

namespace lytikos {

/// Adds −λᵀ A′ x to each cell's sum, where A′ is that cell's matrix with the terms `derivatives`.
/// Only this rank's entries of λ count. A 2D grid has one node along y in each cell.
template <class Scalar, int NodesAlongY>
struct CellForms {
  CellLattice<Scalar> L;
  Field<Scalar> x;
  const Scalar* lambda;
  const CellTerms<Scalar>* derivatives;
  Scalar* sums;

  /// The row of T for the node at one `end` of cell n. It is zero for a node beyond `count`.
  struct Row {
    Scalar own, other;

    KOKKOS_FORCEINLINE_FUNCTION Row(const CellAxis<Scalar>& axis, Index n, int end, Index count) {
      const bool exists = Range{0, count}.contains(n - 1 + end);
      own = exists ? axis.own[1 - end][n - 1 + end] : Scalar();
      other = exists ? axis.other[1 - end][n - 1 + end] : Scalar();
    }
    KOKKOS_FORCEINLINE_FUNCTION Scalar operator()(const Scalar& here, const Scalar& there) const {
      return own * here + other * there;
    }
  };

  KOKKOS_FUNCTION void operator()(Index k, Index row) const {
    const Index rows = L.ny + NodesAlongY - 1, i = row / rows, j = row % rows;
    const auto place = [&](int b, int c) {
      const Index y = j + b - (NodesAlongY - 1), z = k + c - 1;
      return Range{0, L.ny}.contains(y) && Range{0, L.nz}.contains(z) ? y * L.nz + z : -1;
    };
    Scalar v[2][NodesAlongY][2];
    for (int n = 0; n < 4 * NodesAlongY; ++n) {
      const Index at = place(n / 4, n / 2 % 2);
      v[n % 2][n / 4][n / 2 % 2] =
          at < 0 ? Scalar() : x.plane(i - 1 + n % 2, L.planes, L.plane_size())[at];
    }
    Scalar stiffness = 0, mass = 0;
    for (int a = 0; a < 2; ++a) {
      if (!Range{0, L.planes}.contains(i - 1 + a)) continue;
      const Row along_x(L.x, i, a, L.planes);
      Scalar Tx[NodesAlongY][2];
      for (int n = 0; n < 2 * NodesAlongY; ++n)
        Tx[n / 2][n % 2] = along_x(v[a][n / 2][n % 2], v[1 - a][n / 2][n % 2]);
      for (int b = 0; b < NodesAlongY; ++b) {
        Scalar G[2], H[2];
        for (int c = 0; c < 2; ++c) {
          G[c] = L.w[x_bit] * Tx[b][c];
          H[c] = L.w[z_bit] * v[a][b][c] + L.w[x_bit + z_bit] * Tx[b][c];
          if constexpr (NodesAlongY == 2) {
            const Row along_y(L.y, j, b, L.ny);
            const Scalar Ty = along_y(v[a][b][c], v[a][1 - b][c]),
                         Txy = along_y(Tx[b][c], Tx[1 - b][c]);
            G[c] += L.w[y_bit] * Ty + L.w[x_bit + y_bit] * Txy;
            H[c] += L.w[y_bit + z_bit] * Ty + L.w[x_bit + y_bit + z_bit] * Txy;
          }
        }
        for (int c = 0; c < 2; ++c) {
          const Index at = place(b, c);
          if (at < 0) continue;
          const Scalar test = lambda[(i - 1 + a) * L.plane_size() + at];
          stiffness += test * (G[c] + Row(L.z, k, c, L.nz)(H[c], H[1 - c]));
          mass += test * v[a][b][c];
        }
      }
    }
    const Index cell = row * (L.nz + 1) + k;
    sums[cell] +=
        Real<Scalar>(2.0 / NodesAlongY) * (Real<Scalar>(0.125) * derivatives[cell].mass * mass -
                                           derivatives[cell].weight * stiffness);
  }
};

/// Runs CellForms on the cells of A. It exchanges the halos of x. Collective.
template <class Scalar, class Exec>
void add_cell_forms(const Exec& exec, const CellStencil<Scalar, Exec>& A, const Scalar* lambda,
                    const Scalar* x, const CellTerms<Scalar>* derivatives, Scalar* sums) {
  if (A.exchanges()) A.exchange(exec, x).wait();
  const CellLattice<Scalar>& L = A.L.lattice;
  const auto run = [&](const auto& forms) {
    for_each_entry("lytikos::cell_forms", exec, L.nz + 1, A.cells.planes.size() * A.cells.grid[1],
                   forms);
  };
  if (L.next_row == 0) run(CellForms<Scalar, 1>{L, A.field(x), lambda, derivatives, sums});
  else run(CellForms<Scalar, 2>{L, A.field(x), lambda, derivatives, sums});
}

}  // namespace lytikos
