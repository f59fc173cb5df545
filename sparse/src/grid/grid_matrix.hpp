#pragma once

#include "sparse/src/grid/cell_lattice.hpp"
#include "sparse/src/grid/dissection.hpp"

namespace lytikos {

/// The entries of a Laplacian on any stencil, as the multifrontal solver reads them. If it is
/// `weighted`, a pivot's diagonal entry is followed by the weights of the eight cells around it.
struct GridLaplacian {
  using Unknown = GridNode;

  CellLattice<Kokkos::complex<double>> lattice;
  bool weighted;

  template <class Scalar>
  KOKKOS_FORCEINLINE_FUNCTION Scalar off_diagonal(const GridNode& a, const GridNode& pivot,
                                                  const Scalar* of_pivot) const {
    const int away[] = {a.i - pivot.i, a.j - pivot.j, a.k - pivot.k};
    const auto near = [&](int axis) { return static_cast<unsigned>(away[axis] + 1) < 3; };
    if (!(near(0) && near(1) && near(2))) return Scalar();
    return scalar_cast<Scalar>(
        lattice.entry(pivot.i, pivot.j, pivot.k, away, weighted ? of_pivot + 1 : nullptr));
  }

  template <class Scalar>
  KOKKOS_FUNCTION double size_of_row(const GridNode& pivot, const Scalar* of_pivot) const {
    return abs1(off_diagonal(pivot, pivot, of_pivot));
  }
};

}  // namespace lytikos
