// The wave operator on a grid of half the points. At three points per wavelength no single stencil
// suits all speeds, so each cell has weights that are fitted to its own shape and wavenumber, as in
// Stolk's dispersion-minimizing schemes.
#pragma once

#include "sparse/src/grid/axis_halving.hpp"
#include "sparse/src/waves/discretization.hpp"

namespace lytikos {

/// The rows of the matrix for some planes of the coarse grid, on the host.
struct CoarseMatrix {
  /// The medium must have cells. It does not communicate.
  CoarseMatrix(const Medium& medium, const Discretization& scheme,
               const std::array<AxisHalving, 3>& axes, Range planes);

  /// A row for each node, and a column for each point of the stencil, in GridEntries' order.
  Array<Kokkos::complex<float>, HostExecution> entries;
  /// For each node, the factor that restores what a wave loses in one transfer.
  Array<Kokkos::complex<float>, HostExecution> gains;
};

}  // namespace lytikos
