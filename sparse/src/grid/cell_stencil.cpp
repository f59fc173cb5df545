#include "sparse/src/grid/cell_stencil.hpp"

#include <algorithm>
#include <atomic>

#include "sparse/src/grid/compact_directions.hpp"
#include "sparse/src/grid/planes.hpp"

namespace lytikos {
namespace {

template <class Scalar>
struct SplitCellTerms {
  const CellTerms<Scalar>* terms;
  Scalar *weights, *masses;

  KOKKOS_FUNCTION void operator()(Index n, Index) const {
    weights[n] = terms[n].weight;
    masses[n] = terms[n].mass;
  }
};

template <class Scalar>
struct LumpMasses {
  CellLattice<Scalar> L;
  const Scalar* masses;
  Scalar* D;

  KOKKOS_FUNCTION void operator()(Index k, Index row) const {
    D[row * L.nz + k] = mean_around(L, masses, k, row);
  }
};

template <class Scalar>
struct CellDiagonal {
  CellLattice<Scalar> L;
  const Scalar* D;
  Scalar* diagonal;

  KOKKOS_FUNCTION void operator()(Index k, Index row) const {
    Scalar weights[8];
    L.around(row / L.ny, row % L.ny, k, weights);
    diagonal[row * L.nz + k] =
        L.entry(row / L.ny, row % L.ny, k, {0, 0, 0}, weights) - D[row * L.nz + k];
  }
};

}  // namespace

template <class Scalar, class Exec>
CellStencil<Scalar, Exec>::CellStencil(const Exec& exec, const Slabs& on,
                                       const std::array<Axis, 3>& axes,
                                       const std::array<double, 8>& weights,
                                       const Transport<Exec>& messages)
    : StencilMatrix<Scalar, Exec>(exec, Window(on), messages),
      cells{{on.grid()[0] + 1, on.grid()[1] + axes[1].exists(), on.grid()[2] + 1},
            {on.planes().begin, on.planes().end + !on.planes().empty()}},
      L(exec, this->box(), this->held.begin, axes, weights),
      W(Vectors<Scalar, Exec>::make("lytikos::cell_weights", cells.size(), 6)),
      D(Vectors<Scalar, Exec>::make("lytikos::diagonal", this->size(), 5)) {
  L.lattice.W = W.data();
}

template <class Scalar, class Exec>
void CellStencil<Scalar, Exec>::assemble(
    const Exec& exec, const std::function<void(Index, Index, CellTerms<Scalar>*)>& fill) {
  const Communicator& comm = this->slabs.comm();
  Array<Scalar, Exec> masses;
  comm.collectively([&] { masses = allocate<Scalar, Exec>("lytikos::cell_masses", cells.size()); });
  std::atomic<bool> is_lossless = true;
  const auto fill_and_look = [fill, &is_lossless, nz = cells.grid[2]](Index i, Index j,
                                                                      CellTerms<Scalar>* row) {
    fill(i, j, row);
    if (std::any_of(row, row + nz, [](const auto& cell) { return cell.weight.imag() != 0; }))
      is_lossless = false;
  };
  stage_rows<CellTerms<Scalar>, Exec>(
      comm, cells, fill_and_look, [&](Range entries, const CellTerms<Scalar>* terms) {
        for_each_entry(
            "lytikos::cell_terms", exec, entries.size(), 1,
            SplitCellTerms<Scalar>{terms, W.data() + entries.begin, masses.data() + entries.begin});
        exec.fence();
      });
  L.lattice.is_lossless = is_lossless;
  for_each_entry("lytikos::lump_masses", exec, L.lattice.nz, L.lattice.planes * L.lattice.ny,
                 LumpMasses<Scalar>{L.lattice, masses.data(), D.data()});
  exec.fence();
}

template <class Scalar, class Exec>
void CellStencil<Scalar, Exec>::apply_on(const Exec& exec, Range planes, const Field<Scalar>& x,
                                         Scalar* y, Index columns) const {
  multiply_columns("lytikos::cell_product", exec, L.lattice, planes,
                   CompactProduct<Scalar>{x, D.data(), y}, columns);
}

template <class Scalar, class Exec>
void CellStencil<Scalar, Exec>::copy_main_diagonal(const Exec& exec,
                                                   const Array<Scalar, Exec>& to) const {
  for_each_entry("lytikos::diagonal", exec, L.lattice.nz, L.lattice.planes * L.lattice.ny,
                 CellDiagonal<Scalar>{L.lattice, D.data(), to.data()});
}

template <class Scalar, class Exec>
std::unique_ptr<Directions<Scalar, Exec>> CellStencil<Scalar, Exec>::fused_directions(
    int sides) const {
  return std::make_unique<CompactDirections<CellStencil, Scalar, Exec>>(*this, sides);
}

#define INSTANTIATE(Scalar, Exec) template struct CellStencil<Scalar, Exec>;
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
