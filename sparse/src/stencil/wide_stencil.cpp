#include "sparse/src/stencil/wide_directions.hpp"

namespace lytikos {
namespace {

template <class Scalar>
struct WideProduct {
  static constexpr int sums = 0;
  Field<Scalar> x;
  const Scalar* D;
  Scalar* y;

  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Value*) const {
    at.set(y, at.laplacian - at(D) * at.here);
  }
};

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

}  // namespace

template <class Scalar, class Exec>
void WideStencil<Scalar, Exec>::apply(const Exec& exec, const Scalar* x, Scalar* y) const {
  this->with_halos(exec, x, [&](Range planes) { apply_on(exec, planes, this->field(x), y); });
}

template <class Scalar, class Exec>
void WideStencil<Scalar, Exec>::apply_on(const Exec& exec, Range planes, const Field<Scalar>& x,
                                         Scalar* y) const {
  for_nodes("lytikos::wide_product", exec, L.lattice, planes, WideProduct<Scalar>{x, D.data(), y});
}

template <class Scalar, class Exec>
void WideStencil<Scalar, Exec>::fold_in_density(const Exec& exec, const Scalar* w) {
  const WideLaplacian<Scalar, Exec> neumann(exec, this->box(), this->held.begin, axes, weights,
                                            &Axis::neumann_difference);
  for_nodes_with_halos("lytikos::density", exec, DensityTerm<Scalar>{this->field(w), D.data()},
                       &neumann);
  exec.fence();
}

template <class Scalar, class Exec>
std::unique_ptr<Directions<Scalar, Exec>> WideStencil<Scalar, Exec>::fused_directions(
    int sides) const {
  return std::make_unique<WideDirections<Scalar, Exec>>(*this, sides);
}

#define INSTANTIATE(Scalar, Exec) template struct WideStencil<Scalar, Exec>;
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
