#pragma once

#include <lytikos/sparse/helmholtz.hpp>

#include "sparse/src/grid/cell_stencil.hpp"
#include "sparse/src/grid/grid_factor.hpp"
#include "sparse/src/waves/discretization.hpp"

namespace lytikos {

/// Sets eight columns to the weights of the cells around each node.
template <class Scalar>
struct WeightsAround {
  CellLattice<Scalar> L;
  Tile<Scalar> columns;

  KOKKOS_FUNCTION void operator()(Index k, Index row) const {
    Scalar weights[8];
    L.around(row / L.ny, row % L.ny, k, weights);
    for (int n = 0; n < 8; ++n) columns(row * L.nz + k, n) = weights[n];
  }
};

/// Factors a wave operator, as `GridFactor::factor` does.
template <class Scalar, class Exec>
std::shared_ptr<const GridFactor<Scalar, Exec>> wave_factor(
    const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H, const GridFactorOptions& options,
    std::shared_ptr<const Operator<Scalar, Exec>> spent = nullptr) {
  GridMatrix<Scalar, Exec> matrix{
      {H.cells() ? GridEntries::Numbers::weights : GridEntries::Numbers::diagonal}};
  const Index size = H.local_size(), count = static_cast<Index>(matrix.entries.numbers);
  std::optional<CellLaplacian<FastComplex, Exec>> tables;
  H.comm().collectively([&] {
    const Extents& grid = H.slabs().grid();
    tables.emplace(exec, Box{grid[0], grid[1], grid[2]}, 0, H.scheme().axes(),
                   H.scheme().weights());
    matrix.numbers = allocate<Scalar, Exec>("lytikos::pivots", size, count);
  });
  matrix.entries.lattice = tables->lattice;
  H.stencil()->copy_main_diagonal(exec, Array<Scalar, Exec>(matrix.numbers.data(), size));
  if (const CellStencil<Scalar, Exec>* cells = H.cells()) {
    const CellLattice<Scalar>& L = cells->L.lattice;
    for_each_entry(
        "lytikos::weights_around", exec, L.nz, L.planes * L.ny,
        WeightsAround<Scalar>{L, Tile<Scalar>::contiguous(matrix.numbers.data() + size, size, 8)});
  }
  return GridFactor<Scalar, Exec>::factor(exec, H.slabs(), std::move(matrix), options,
                                          std::move(spent));
}

}  // namespace lytikos
