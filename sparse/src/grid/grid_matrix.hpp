#pragma once

#include "sparse/src/direct/front_tables.hpp"
#include "sparse/src/grid/cell_lattice.hpp"
#include "sparse/src/grid/dissection.hpp"

namespace lytikos {

constexpr int stencil_points = 27;

/// Numbers the points of a stencil by their offsets, which are −1, 0 or 1. The centre is 0.
KOKKOS_INLINE_FUNCTION int stencil_point(int x, int y, int z) {
  return (x + 3) % 3 * 9 + (y + 3) % 3 * 3 + (z + 3) % 3;
}

/// The entries of a symmetric matrix on a grid, as the multifrontal solver reads them. Each pivot
/// brings some numbers, of which the first is its diagonal entry.
struct GridEntries {
  /// What follows the diagonal entry: nothing, the weights of the eight cells around the node, or
  /// the rest of its row. Each value is the count of all its numbers.
  enum class Numbers { diagonal = 1, weights = 9, entries = stencil_points };

  Numbers numbers;
  /// The Laplacian of the whole grid, unless the pivots bring all entries.
  CellLattice<Kokkos::complex<double>> lattice = {};

  template <class Scalar>
  KOKKOS_FORCEINLINE_FUNCTION Scalar off_diagonal(const GridNode& a, const GridNode& pivot,
                                                  const Scalar* of_pivot) const {
    const int away[] = {a.i - pivot.i, a.j - pivot.j, a.k - pivot.k};
    const auto near = [&](int axis) { return static_cast<unsigned>(away[axis] + 1) < 3; };
    if (!(near(0) && near(1) && near(2))) return Scalar();
    if (numbers == Numbers::entries) return of_pivot[stencil_point(away[0], away[1], away[2])];
    return scalar_cast<Scalar>(lattice.entry(pivot.i, pivot.j, pivot.k, away,
                                             numbers == Numbers::weights ? of_pivot + 1 : nullptr));
  }

  template <class Scalar>
  KOKKOS_FUNCTION double size_of_row(const GridNode& pivot, const Scalar* of_pivot) const {
    if (numbers != Numbers::entries) return abs1(off_diagonal(pivot, pivot, of_pivot));
    double sum = 0;
    for (int point = 1; point < stencil_points; ++point) sum += abs1(of_pivot[point]);
    return sum;
  }
};

/// Fills the columns of a rank's own fronts, a team for each pivot, and sets the pivots' floors. It
/// takes either all fronts that are not compressed, or one that is.
template <class Scalar, class Exec>
struct FillGridFronts {
  GridEntries entries;
  FrontTables<Scalar> tables;
  /// The fronts from `first` on.
  int first, front_count;
  bool is_compressed;
  const GridNode* unknowns;
  /// A column for each slot: the diagonal entry, and any weights.
  Tile<Scalar> diagonal;
  Real<Scalar>* floors;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    int number = first;
    const int place = tables.fronts[first].first_pivot + team.league_rank();
    for (int end = first + front_count; end - number > 1;) {
      const int middle = (number + end) / 2;
      (tables.fronts[middle].first_pivot <= place ? number : end) = middle;
    }
    const Front front = tables.fronts[number];
    if (front.is_compressed != is_compressed) return;
    const int j = place - front.first_pivot;
    const GridNode *const nodes = unknowns + front.first_row, pivot = nodes[j];
    const Scalar* const of_pivot = &diagonal(0, tables.slots(front)[j]);
    Scalar* const column = &tables.factor_of(front)(0, j);
    const int step = is_device<Exec> ? team.team_size() : 1;
    for (int i = j - j % tables.panel + team.team_rank(); i < front.rows(); i += step)
      column[i] = i == j ? *of_pivot : entries.off_diagonal(nodes[i], pivot, of_pivot);
    // A box that resonates gives a tiny pivot. Raising it to √ε of its row balances the change of
    // the matrix against the growth of the update. Refinement mends both.
    if (team.team_rank() > 0) return;
    floors[place] =
        Real<Scalar>((is_single<Scalar> ? 3e-5 : 2e-9) * entries.size_of_row(pivot, of_pivot));
  }
};

/// The entries of a shared front from its row `top` on. `diagonal` has a column for each pivot.
template <class Scalar>
struct SharedGridEntries {
  GridEntries entries;
  const GridNode* unknowns;
  Tile<Scalar> diagonal;
  Index top;

  KOKKOS_FUNCTION Scalar operator()(Index i, Index j) const {
    return top + i == j ? diagonal(0, j)
                        : entries.off_diagonal(unknowns[top + i], unknowns[j], &diagonal(0, j));
  }
};

}  // namespace lytikos
