#include "sparse/src/waves/plane_matrix.hpp"

namespace lytikos {

PlaneMatrix::PlaneMatrix(const Medium& values, const Discretization& scheme,
                         const CellLattice<FastComplex>& L, Index depth, const Cell& background)
    : L_(L),
      of_cells_(depth + 1, 2 * L.next_plane,
                [this, fill = rows_of_cells<FastComplex>({values, scheme}, background),
                 row = std::vector<Cell>(L.nz + 1)](Index i, FastComplex* plane) mutable {
                  for (Index j = 0; j < L_.next_plane / (L_.nz + 1); ++j) {
                    fill(i, j, row.data());
                    for (const Cell& cell : row) {
                      plane[L_.next_plane] = cell.mass;
                      L_.is_lossless = L_.is_lossless && cell.weight.imag() == 0;
                      *plane++ = cell.weight;
                    }
                  }
                }),
      of_nodes_(depth, 2 * L.plane_size(),
                [this](Index i, FastComplex* plane) { fill_nodes(i, plane); }) {
  L_.is_lossless = true;
}

CellLattice<FastComplex> PlaneMatrix::lattice_at(Index i) {
  const FastComplex *const before = of_cells_(i), *const after = of_cells_(i + 1);
  CellLattice<FastComplex> plane = L_;
  plane.planes = 1;
  plane.x = L_.x.from(i);
  plane.W = before;
  plane.next_plane = after - before;
  return plane;
}

/// The diagonal takes the mean weight around a node for each of its cells.
void PlaneMatrix::fill_nodes(Index i, FastComplex* plane) {
  const CellLattice<FastComplex> L = lattice_at(i);
  const auto centre = [](const CellAxis<FastComplex>& axis, Index n) {
    return axis.own[0][n] + axis.own[1][n];
  };
  std::vector<Cell> sums(L.nz + 1);
  for (Index j = 0; j < L.ny; ++j) {
    // Each factor I stands for two cells.
    const auto across = [&, Tx = centre(L.x, 0), Ty = centre(L.y, j)](const double* w) {
      return 2.0 * (2 * w[0] + w[x_bit] * Tx) + (2 * w[y_bit] + w[x_bit + y_bit] * Tx) * Ty;
    };
    const FastComplex of_identity = 2.0 * across(L.w), of_difference = across(L.w + z_bit);
    const auto sum_at = [&](Index k) {
      return (L.cells(0, j, 0, 0)[k] + L.cells(0, j, 0, 1)[k]) +
             (L.cells(0, j, 1, 0)[k] + L.cells(0, j, 1, 1)[k]);
    };
    for (Index k = 0; k <= L.nz; ++k) sums[k] = {sum_at(k) / 8.0, sum_at(L_.next_plane + k) / 8.0};
    for (Index k = 0; k < L.nz; ++k, ++plane) {
      *plane = sums[k].mass + sums[k + 1].mass;
      plane[L.plane_size()] = reciprocal((sums[k].weight + sums[k + 1].weight) *
                                             (of_identity + of_difference * centre(L.z, k)) -
                                         *plane);
    }
  }
}

void PlaneMatrix::apply(Index i, PlaneRing<FastComplex>& x, FastComplex* y) {
  const FastComplex *const below = x(i - 1), *const here = x(i), *const above = x(i + 1);
  const CompactProduct<FastComplex> product{{here, below, above}, of_nodes_(i), y};
  const CellLattice<FastComplex> L = lattice_at(i);
  Totals<CompactProduct<FastComplex>> none;
  for (Index j = 0; j < L.ny; ++j) for_row(L, 0, j, product, none);
}

}  // namespace lytikos
