#include "sparse/src/grid/compact_stencil.hpp"

#include "sparse/src/grid/compact_directions.hpp"

namespace lytikos {
namespace {

template <class Scalar>
struct DensityTerm {
  static constexpr int sums = 0;
  Field<Scalar> x;
  Scalar* D;

  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Value*) const {
    at.set(D, at(D) + at.laplacian * reciprocal(at.here));
  }
};

template <class Scalar>
struct CompactDiagonal {
  CompactLattice<Scalar> L;
  const Scalar* D;
  Scalar* diagonal;

  KOKKOS_FUNCTION void operator()(Index n, Index) const { diagonal[n] = L.main_diagonal(n) - D[n]; }
};

}  // namespace

template <class Scalar, class Exec>
void CompactStencil<Scalar, Exec>::apply_on(const Exec& exec, Range planes, const Field<Scalar>& x,
                                            Scalar* y, Index columns) const {
  multiply_columns("lytikos::compact_product", exec, L.lattice, planes,
                   CompactProduct<Scalar>{x, D.data(), y}, columns);
}

template <class Scalar, class Exec>
void CompactStencil<Scalar, Exec>::copy_main_diagonal(const Exec& exec,
                                                      const Array<Scalar, Exec>& to) const {
  for_each_entry("lytikos::diagonal", exec, this->size(), 1,
                 CompactDiagonal<Scalar>{L.lattice, D.data(), to.data()});
}

template <class Scalar, class Exec>
void CompactStencil<Scalar, Exec>::fold_in_density(const Exec& exec, const Scalar* w) {
  const CompactLaplacian<Scalar, Exec> neumann(exec, this->box(), this->held.begin, axes, weights,
                                               &Axis::neumann_difference);
  for_nodes_with_halos("lytikos::density", exec, DensityTerm<Scalar>{this->field(w), D.data()},
                       &neumann);
  exec.fence();
}

template <class Scalar, class Exec>
std::unique_ptr<Directions<Scalar, Exec>> CompactStencil<Scalar, Exec>::fused_directions(
    int sides) const {
  return std::make_unique<CompactDirections<CompactStencil, Scalar, Exec>>(*this, sides);
}

#define INSTANTIATE(Scalar, Exec) template struct CompactStencil<Scalar, Exec>;
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
