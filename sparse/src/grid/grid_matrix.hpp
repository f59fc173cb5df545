#pragma once

#include "sparse/src/direct/front_tables.hpp"
#include "sparse/src/grid/cell_lattice.hpp"
#include "sparse/src/grid/dissection.hpp"

namespace lytikos {

/// The entries of a Laplacian on any stencil, as the multifrontal solver reads them. If it is
/// `weighted`, a pivot's diagonal entry is followed by the weights of the eight cells around it.
struct GridLaplacian {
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

/// Fills the columns of a rank's own fronts, a team for each pivot, and sets the pivots' floors.
template <class Scalar, class Exec>
struct FillGridFronts {
  GridLaplacian laplacian;
  FrontTables<Scalar> tables;
  int front_count;
  const GridNode* unknowns;
  /// A column for each slot: the diagonal entry, and any weights.
  Tile<Scalar> diagonal;
  Real<Scalar>* floors;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    int number = 0;
    for (int end = front_count; end - number > 1;) {
      const int middle = (number + end) / 2;
      (tables.fronts[middle].first_pivot <= team.league_rank() ? number : end) = middle;
    }
    const Front front = tables.fronts[number];
    const int j = team.league_rank() - front.first_pivot;
    const GridNode *const nodes = unknowns + front.first_row, pivot = nodes[j];
    const Scalar* const of_pivot = &diagonal(0, tables.slots(front)[j]);
    Scalar* const column = &tables.factor_of(front)(0, j);
    const int step = is_device<Exec> ? team.team_size() : 1;
    for (int i = j - j % tables.panel + team.team_rank(); i < front.rows(); i += step)
      column[i] = i == j ? *of_pivot : laplacian.off_diagonal(nodes[i], pivot, of_pivot);
    // A box that resonates gives a tiny pivot. Raising it to √ε of its row balances the change of
    // the matrix against the growth of the update. Refinement mends both.
    if (team.team_rank() > 0) return;
    floors[team.league_rank()] =
        Real<Scalar>((is_single<Scalar> ? 3e-5 : 2e-9) * laplacian.size_of_row(pivot, of_pivot));
  }
};

/// The entries of a shared front from its row `top` on. `diagonal` has a column for each pivot.
template <class Scalar>
struct SharedGridEntries {
  GridLaplacian laplacian;
  const GridNode* unknowns;
  Tile<Scalar> diagonal;
  Index top;

  KOKKOS_FUNCTION Scalar operator()(Index i, Index j) const {
    return top + i == j ? diagonal(0, j)
                        : laplacian.off_diagonal(unknowns[top + i], unknowns[j], &diagonal(0, j));
  }
};

}  // namespace lytikos
