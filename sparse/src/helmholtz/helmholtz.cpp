#include <lytikos/core/region.hpp>
#include <lytikos/sparse/helmholtz.hpp>

#include "sparse/src/helmholtz/discretization.hpp"
#include "sparse/src/helmholtz/planes.hpp"
#include "sparse/src/stencil/fused_directions.hpp"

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

void check_problem(const Slabs& slabs, const Medium& medium, double frequency) {
  const Communicator& comm = slabs.comm();
  comm.collectively([&] {
    medium.check();
    require(slabs.grid() == medium.grid(), "the slabs must divide the grid of the medium");
    require(frequency > 0 && std::isfinite(frequency), "the frequency must be positive and finite");
  });
  comm.require_same("the medium and the frequency", frequency, medium.dispersion_correction,
                    medium.planar);
  for (int axis = 0; axis < 3; ++axis) {
    comm.require_same("the medium", medium.nodes[axis], medium.margin(axis, 0),
                      medium.has_axis(axis) ? medium.spacing[axis] : 0);
  }
  survey_speeds(comm, medium, medium.planes_read(slabs)).check_resolution(medium, frequency);
}

/// For each node along an axis, its term of s in k²(1 + is): a quadratic ramp up to the walls.
std::vector<double> absorption_along(const Medium& medium, int axis) {
  constexpr double at_wall = 1.25;
  std::vector<double> ramp(medium.grid()[axis]);
  for (Index i = 0; i < static_cast<Index>(ramp.size()); ++i) {
    const double depth = i - medium.margin(axis, 0) - medium.nearest_node(axis, i);
    if (depth != 0) ramp[i] = at_wall * std::pow(depth / (medium.layer[axis] + 1), 2);
  }
  return ramp;
}

}  // namespace

template <class Scalar, class Exec>
HelmholtzOperator<Scalar, Exec>::HelmholtzOperator(const Exec& exec, const Slabs& slabs,
                                                   Medium medium, double frequency)
    : medium_(std::move(medium)), frequency_(frequency) {
  const Region region("lytikos::helmholtz_operator");
  check_problem(slabs, medium_, frequency);
  const Discretization scheme(medium_, frequency);
  std::array<std::vector<double>, 3> ramps;
  slabs.comm().collectively([&] {
    stencil_ = std::make_shared<Stencil<Scalar, Exec>>(exec, slabs, scheme.coupling(),
                                                       Transport<Exec>(slabs.comm()));
    for (int axis = 0; axis < 3; ++axis) ramps[axis] = absorption_along(medium_, axis);
  });
  const double centre = stencil_->centre();
  fill_rows(exec, slabs, stencil_->diagonal.data(), [&](Index i, Index j, Scalar* row) {
    auto mass = remembering_last([&](std::complex<double> speed) { return scheme.mass(speed); });
    const Index model_i = medium_.nearest_node(0, i), model_j = medium_.nearest_node(1, j);
    for (Index k = 0; k < slabs.grid()[2]; ++k) {
      const std::complex<double> damping(1, ramps[0][i] + ramps[1][j] + ramps[2][k]);
      const auto speed = medium_.speed(model_i, model_j, medium_.nearest_node(2, k));
      const std::complex<double> entry = centre - mass(speed) * damping;
      row[k] = make_scalar<Scalar>(entry.real(), entry.imag());
    }
  });
}

template <class Scalar, class Exec>
const Slabs& HelmholtzOperator<Scalar, Exec>::slabs() const {
  return stencil_->slabs;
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
  const Stencil<Scalar, Exec>& A = *stencil_;
  A.for_nodes_with_halos("lytikos::helmholtz_product", exec,
                         StencilProduct<Scalar>{{A.field(x.data())}, A.diagonal.data(), y.data()});
}

template <class Scalar, class Exec>
std::unique_ptr<Directions<Scalar, Exec>> HelmholtzOperator<Scalar, Exec>::fused_directions(
    int sides) const {
  if (sides == 1) return std::make_unique<FusedDirections<Scalar, Exec, 1>>(*stencil_);
  return std::make_unique<FusedDirections<Scalar, Exec, 2>>(*stencil_);
}

#define INSTANTIATE(Scalar, Exec) template class HelmholtzOperator<Scalar, Exec>;
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
