#include <lytikos/core/region.hpp>
#include <lytikos/sparse/helmholtz.hpp>

#include "sparse/src/grid/compact_stencil.hpp"
#include "sparse/src/grid/seven_point_stencil.hpp"
#include "sparse/src/waves/cell_material.hpp"
#include "sparse/src/waves/coefficients.hpp"

namespace lytikos {
namespace {

VelocityStatistics check_problem(const Slabs& slabs, const Medium& medium, double frequency) {
  const Communicator& comm = slabs.comm();
  comm.collectively([&] {
    medium.check();
    require(slabs.grid() == medium.grid(), "the slabs must divide the grid of the medium");
    require(frequency > 0 && std::isfinite(frequency), "the frequency must be positive and finite");
  });
  comm.require_same("the medium and the frequency", frequency, medium.dispersion_correction,
                    medium.planar, medium.stencil, static_cast<int>(medium.absorber),
                    static_cast<bool>(medium.density), medium.subdivision, medium.damping);
  for (int axis = 0; axis < 3; ++axis) {
    const bool counts = medium.has_axis(axis);
    comm.require_same("the medium", medium.nodes[axis], medium.margin(axis, 0),
                      counts ? medium.spacing[axis] : 0, counts ? medium.origin[axis] : 0);
  }
  VelocityStatistics speeds = velocity_statistics(comm, medium, medium.planes_owned(slabs));
  speeds.check_resolution(medium, frequency);
  return speeds;
}

template <class Scalar, class Exec>
std::shared_ptr<StencilMatrix<Scalar, Exec>> matrix_of_cells(const Exec& exec, const Slabs& slabs,
                                                             const Medium& medium,
                                                             const Discretization& scheme) {
  const Transport<Exec> transport(slabs.comm());
  std::shared_ptr<CellStencil<Scalar, Exec>> A;
  slabs.comm().collectively([&] {
    A = std::make_shared<CellStencil<Scalar, Exec>>(exec, slabs, scheme.axes(), scheme.weights(),
                                                    transport);
  });
  A->assemble(exec, rows_of_cells<Scalar>({medium, scheme}));
  return A;
}

template <class Scalar, class Exec>
std::shared_ptr<StencilMatrix<Scalar, Exec>> matrix_of_nodes(const Exec& exec, const Slabs& slabs,
                                                             const Medium& medium,
                                                             const Discretization& scheme) {
  const Transport<Exec> transport(slabs.comm());
  std::shared_ptr<RegularMatrix<Scalar, Exec>> A;
  std::shared_ptr<CompactStencil<Scalar, Exec>> compact;
  Array<Scalar, Exec> root_buoyancy;
  slabs.comm().collectively([&] {
    if (medium.has_constant_couplings()) {
      A = std::make_shared<SevenPointStencil<Scalar, Exec>>(exec, Window(slabs), scheme.coupling(),
                                                            transport);
    } else {
      A = compact = std::make_shared<CompactStencil<Scalar, Exec>>(exec, slabs, scheme.axes(),
                                                                   scheme.weights(), transport);
    }
    if (medium.density) root_buoyancy = allocate<Scalar, Exec>("lytikos::vector", A->size());
  });
  const auto [stored, offset, sign] = A->stored_diagonal();
  fill_mass(exec, slabs, medium, scheme, stored, -offset / sign, 1 / sign);
  if (!medium.density) return A;
  fill_root_buoyancy(exec, slabs, medium, scheme, root_buoyancy.data());
  compact->fold_in_density(exec, root_buoyancy.data());
  return A;
}

}  // namespace

template <class Scalar, class Exec>
HelmholtzOperator<Scalar, Exec>::HelmholtzOperator(const Exec& exec, const Slabs& slabs,
                                                   Medium medium, double frequency)
    : medium_(std::move(medium)), frequency_(frequency) {
  const Region region("lytikos::helmholtz_operator");
  speeds_ = check_problem(slabs, medium_, frequency);
  const Communicator& comm = slabs.comm();
  const VelocityStatistics& fitted_to = medium_.fitted_to ? *medium_.fitted_to : speeds_;
  comm.collectively([&] {
    scheme_ = std::make_shared<Discretization>(medium_, fitted_to, frequency, speeds_.density);
  });
  stencil_ = medium_.has_cells() ? matrix_of_cells<Scalar>(exec, slabs, medium_, *scheme_)
                                 : matrix_of_nodes<Scalar>(exec, slabs, medium_, *scheme_);
}

template <class Scalar, class Exec>
const CellStencil<Scalar, Exec>* HelmholtzOperator<Scalar, Exec>::cells() const {
  return medium_.has_cells() ? static_cast<const CellStencil<Scalar, Exec>*>(stencil_.get())
                             : nullptr;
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
  stencil_->apply(exec, *stencil_, x.data(), y.data(), 1);
}

template <class Scalar, class Exec>
void HelmholtzOperator<Scalar, Exec>::apply_block(const Exec& exec, const ConstVector& x,
                                                  const Vector& y, Index columns) const {
  if (columns < 1) return;
  if (columns > block_columns_) {
    comm().collectively([&] {
      block_halos_ =
          std::make_shared<Halos<Scalar, Exec>>(exec, *stencil_, stencil_->transport, columns);
    });
    block_columns_ = columns;
  }
  stencil_->apply(exec, *block_halos_, x.data(), y.data(), columns);
}

template <class Scalar, class Exec>
auto HelmholtzOperator<Scalar, Exec>::diagonal(const Exec& exec) const -> Vector {
  Vector result = make_vector(exec);
  stencil_->copy_main_diagonal(exec, result);
  return result;
}

template <class Scalar, class Exec>
std::unique_ptr<Directions<Scalar, Exec>> HelmholtzOperator<Scalar, Exec>::fused_directions(
    int sides) const {
  return stencil_->fused_directions(sides);
}

#define INSTANTIATE(Scalar, Exec) template class HelmholtzOperator<Scalar, Exec>;
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
