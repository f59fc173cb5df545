#include "sparse/src/grid/fused_directions.hpp"

namespace lytikos {
namespace {

template <class Scalar>
struct SevenPointProduct : AroundOneField<Scalar> {
  const Scalar* diagonal;
  Scalar* y;

  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Value*) const {
    at.set(y, at.product(at(diagonal), this->x));
  }
};

}  // namespace

template <class Scalar, class Exec>
void SevenPointStencil<Scalar, Exec>::apply_on(const Exec& exec, Range planes,
                                               const Field<Scalar>& x, Scalar* y,
                                               Index columns) const {
  multiply_columns("lytikos::helmholtz_product", exec, lattice, planes,
                   SevenPointProduct<Scalar>{{x}, diagonal.data(), y}, columns);
}

template <class Scalar, class Exec>
void SevenPointStencil<Scalar, Exec>::copy_main_diagonal(const Exec& exec,
                                                         const Array<Scalar, Exec>& to) const {
  Vectors<Scalar, Exec>::combine(exec, to, {{1.0, diagonal}});
}

template <class Scalar, class Exec>
std::unique_ptr<Directions<Scalar, Exec>> SevenPointStencil<Scalar, Exec>::fused_directions(
    int sides) const {
  if (sides == 1) return std::make_unique<FusedDirections<Scalar, Exec, 1>>(*this);
  return std::make_unique<FusedDirections<Scalar, Exec, 2>>(*this);
}

#define INSTANTIATE(Scalar, Exec) template struct SevenPointStencil<Scalar, Exec>;
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
