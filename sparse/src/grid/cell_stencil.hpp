#pragma once

#include "sparse/src/grid/axis.hpp"
#include "sparse/src/grid/cell_rows.hpp"
#include "sparse/src/grid/stencil_matrix.hpp"
#include "sparse/src/kernels/host_numbers.hpp"

namespace lytikos {

/// The tables of a Laplacian of weighted cells, in the memory of the execution space.
template <class Scalar, class Exec>
class CellLaplacian {
 public:
  /// The box starts at plane `first`. The lattice's W is left null.
  CellLaplacian(const Exec& exec, const Box& box, Index first, const std::array<Axis, 3>& axes,
                const std::array<double, 8>& weights) {
    std::vector<std::vector<Scalar>> diagonals;
    for (const Axis& axis : axes) {
      Tridiagonal T = axis.second_difference();
      std::vector<HostComplex> before = axis.centre_from_before();
      for (std::size_t n = 0; n < before.size(); ++n) T.centre[n] -= before[n];
      for (const auto* diagonal : {&before, &T.centre, &T.lower, &T.upper})
        diagonals.push_back(from_host<Scalar>(*diagonal));
    }
    tables_ = {exec, diagonals};
    const auto along = [&](std::size_t a) {
      return CellAxis<Scalar>{{tables_[4 * a], tables_[4 * a + 1]},
                              {tables_[4 * a + 2], tables_[4 * a + 3]},
                              axes[a].plain_rows(),
                              Real<Scalar>(std::pow(axes[a].step, -2)),
                              axes[a].varying};
    };
    const Index row = box.nz + 1, rows = axes[1].exists() ? box.ny + 1 : 1;
    lattice = {box,     along(0).from(first), along(1),          along(2), {},
               nullptr, rows * row,           rows > 1 ? row : 0};
    for (int n = 0; n < 8; ++n) lattice.w[n] = weights[n] / (8 >> (n % 2 + n / 2 % 2 + n / 4));
  }

  CellLattice<Scalar> lattice;

 private:
  Tables<Scalar, Exec> tables_;
};

/// A cell's two coefficients in the matrix.
template <class Scalar>
struct CellTerms {
  Scalar weight, mass;
};

/// The matrix L − D of weighted cells. D is the mean of the masses of the cells around each node.
template <class Scalar, class Exec>
struct CellStencil final : StencilMatrix<Scalar, Exec> {
  /// Leaves W and D unset, and does not communicate.
  CellStencil(const Exec& exec, const Slabs& on, const std::array<Axis, 3>& axes,
              const std::array<double, 8>& weights, const Transport<Exec>& messages);

  /// Sets W and D. fill(i, j, row) gives a row of `cells`, and each of the host's threads has its
  /// own copy of it. Collective.
  void assemble(const Exec& exec,
                const std::function<void(Index, Index, CellTerms<Scalar>*)>& fill);

  void copy_main_diagonal(const Exec& exec, const Array<Scalar, Exec>& to) const override;
  std::unique_ptr<Directions<Scalar, Exec>> fused_directions(int sides) const override;
  void apply_on(const Exec& exec, Range planes, const Field<Scalar>& x, Scalar* y,
                Index columns) const override;

  /// The cells around this rank's nodes.
  GridPart cells;
  CellLaplacian<Scalar, Exec> L;
  Array<Scalar, Exec> W, D;
};

/// The mean of a quantity of the cells, laid out as the lattice's W is, around node k of a row.
template <class Scalar>
KOKKOS_FORCEINLINE_FUNCTION Scalar mean_around(const CellLattice<Scalar>& L, const Scalar* of_cells,
                                               Index k, Index row) {
  const Scalar* const first = of_cells + row / L.ny * L.next_plane + row % L.ny * L.next_row + k;
  Scalar sum = 0;
  for (int n = 0; n < 8; ++n) sum += first[n % 2 * L.next_plane + n / 2 % 2 * L.next_row + n / 4];
  return Real<Scalar>(0.125) * sum;
}

}  // namespace lytikos
