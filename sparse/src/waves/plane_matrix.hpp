#pragma once

#include "sparse/src/waves/cell_material.hpp"
#include "sparse/src/waves/plane_ring.hpp"

namespace lytikos {

/// A matrix of cells on the host that holds only a few planes at a time. One is for one thread.
class PlaneMatrix {
 public:
  /// It holds `depth` planes. The cells are those of `values`, less the `background`.
  PlaneMatrix(const Medium& values, const Discretization& scheme, const CellLattice<FastComplex>& L,
              Index depth, const Cell& background = {});
  PlaneMatrix(const PlaneMatrix&) = delete;
  PlaneMatrix& operator=(const PlaneMatrix&) = delete;

  /// Sets y to plane i of Ax. The planes of x go on beyond the walls, as zeros.
  void apply(Index i, PlaneRing<FastComplex>& x, FastComplex* y);
  /// The reciprocals of the main diagonal, nearly.
  const FastComplex* inverse_diagonal(Index i) { return of_nodes_(i) + L_.plane_size(); }

 private:
  /// The lattice of plane i alone.
  CellLattice<FastComplex> lattice_at(Index i);
  void fill_nodes(Index i, FastComplex* plane);

  /// It counts as lossless until a plane shows otherwise.
  CellLattice<FastComplex> L_;
  /// The weights and then the masses; D and then the inverse diagonal.
  PlaneRing<FastComplex> of_cells_, of_nodes_;
};

}  // namespace lytikos
