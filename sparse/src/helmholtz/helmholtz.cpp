#include <lytikos/core/region.hpp>
#include <lytikos/sparse/helmholtz.hpp>

#include "sparse/src/helmholtz/coefficients.hpp"
#include "sparse/src/stencil/fused_directions.hpp"
#include "sparse/src/stencil/wide_stencil.hpp"

namespace lytikos {
namespace {

template <class Scalar>
struct StencilProduct : AroundOneField<Scalar> {
  const Scalar* diagonal;
  Scalar* y;

  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Value*) const {
    at.set(y, at.product(at(diagonal), this->x));
  }
};

template <class Scalar>
struct WideDiagonal {
  WideLattice<Scalar> L;
  const Scalar* D;
  Scalar* diagonal;

  KOKKOS_FUNCTION void operator()(Index n, Index) const { diagonal[n] = L.main_diagonal(n) - D[n]; }
};

SpeedSurvey check_problem(const Slabs& slabs, const Medium& medium, double frequency) {
  const Communicator& comm = slabs.comm();
  comm.collectively([&] {
    medium.check();
    require(slabs.grid() == medium.grid(), "the slabs must divide the grid of the medium");
    require(frequency > 0 && std::isfinite(frequency), "the frequency must be positive and finite");
  });
  comm.require_same("the medium and the frequency", frequency, medium.dispersion_correction,
                    medium.planar, medium.stencil, static_cast<int>(medium.absorber),
                    static_cast<bool>(medium.density));
  for (int axis = 0; axis < 3; ++axis) {
    const bool counts = medium.has_axis(axis);
    comm.require_same("the medium", medium.nodes[axis], medium.margin(axis, 0),
                      counts ? medium.spacing[axis] : 0, counts ? medium.origin[axis] : 0);
  }
  SpeedSurvey speeds = survey_speeds(comm, medium, planes_counted(medium, slabs));
  speeds.check_resolution(medium, frequency);
  return speeds;
}

}  // namespace

template <class Scalar, class Exec>
HelmholtzOperator<Scalar, Exec>::HelmholtzOperator(const Exec& exec, const Slabs& slabs,
                                                   Medium medium, double frequency)
    : medium_(std::move(medium)), frequency_(frequency) {
  const Region region("lytikos::helmholtz_operator");
  speeds_ = check_problem(slabs, medium_, frequency);
  const Communicator& comm = slabs.comm();
  const SpeedSurvey& fitted_to = medium_.fitted_to ? *medium_.fitted_to : speeds_;
  comm.collectively(
      [&] { scheme_ = std::make_shared<Discretization>(medium_, fitted_to, frequency); });
  const Transport<Exec> transport(comm);
  if (medium_.has_constant_couplings()) {
    comm.collectively([&] {
      stencil_ = std::make_shared<Stencil<Scalar, Exec>>(exec, Window(slabs), scheme_->coupling(),
                                                         transport);
    });
    fill_mass(exec, slabs, medium_, *scheme_, stencil_->diagonal.data(), stencil_->centre(), -1);
    return;
  }
  std::shared_ptr<WideStencil<Scalar, Exec>> wide;
  comm.collectively([&] {
    wide = std::make_shared<WideStencil<Scalar, Exec>>(exec, slabs, scheme_->axes(),
                                                       scheme_->weights(), transport);
  });
  wide_ = wide;
  fill_mass(exec, slabs, medium_, *scheme_, wide->D.data());
  if (!medium_.density) return;
  const Vector lightness = make_vector(exec);
  fill_lightness(exec, slabs, medium_, lightness.data());
  wide->fold_in_density(exec, lightness.data());
}

template <class Scalar, class Exec>
const Slabs& HelmholtzOperator<Scalar, Exec>::slabs() const {
  return wide_ ? wide_->slabs : stencil_->slabs;
}

template <class Scalar, class Exec>
auto HelmholtzOperator<Scalar, Exec>::make_vector(const Exec& exec) const -> Vector {
  Vector vector;
  comm().collectively([&] { vector = allocate<Scalar, Exec>("lytikos::vector", local_size()); });
  Vectors<Scalar, Exec>::clear(exec, vector);
  return vector;
}

template <class Scalar, class Exec>
void HelmholtzOperator<Scalar, Exec>::apply(const Exec& exec, const ConstVector& x,
                                            const Vector& y) const {
  if (wide_) return wide_->apply(exec, x.data(), y.data());
  const Stencil<Scalar, Exec>& A = *stencil_;
  A.with_halos(exec, x.data(),
               [&](Range planes) { apply_on(exec, planes, A.field(x.data()), y.data()); });
}

template <class Scalar, class Exec>
void HelmholtzOperator<Scalar, Exec>::apply_on(const Exec& exec, Range planes,
                                               const Field<Scalar>& x, Scalar* y) const {
  if (wide_) return wide_->apply_on(exec, planes, x, y);
  for_nodes("lytikos::helmholtz_product", exec, stencil_->lattice, planes,
            StencilProduct<Scalar>{{x}, stencil_->diagonal.data(), y});
}

template <class Scalar, class Exec>
auto HelmholtzOperator<Scalar, Exec>::diagonal(const Exec& exec) const -> Vector {
  Vector result = make_vector(exec);
  if (wide_) {
    for_each_entry("lytikos::diagonal", exec, local_size(), 1,
                   WideDiagonal<Scalar>{wide_->L.lattice, wide_->D.data(), result.data()});
  } else {
    Vectors<Scalar, Exec>::combine(exec, result, {{1.0, stencil_->diagonal}});
  }
  return result;
}

template <class Scalar, class Exec>
std::unique_ptr<Directions<Scalar, Exec>> HelmholtzOperator<Scalar, Exec>::fused_directions(
    int sides) const {
  if (wide_) return wide_->fused_directions(sides);
  if (sides == 1) return std::make_unique<FusedDirections<Scalar, Exec, 1>>(*stencil_);
  return std::make_unique<FusedDirections<Scalar, Exec, 2>>(*stencil_);
}

#define INSTANTIATE(Scalar, Exec) template class HelmholtzOperator<Scalar, Exec>;
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
