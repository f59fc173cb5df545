#pragma once

#include <lytikos/sparse/helmholtz.hpp>

namespace lytikos {

/// Returns the axes along which the coarse grid has half the points. There is none if the method
/// cannot serve the medium.
std::array<bool, 3> halved_axes(const Medium& medium, const VelocityStatistics& speeds,
                                double frequency);

/// Returns a symmetric preconditioner that smooths on the operator's grid, and solves on a grid of
/// half the points by a factor. `compression` and `progress` are that factor's. It returns null if
/// the coarse matrix is singular. Collective.
template <class Scalar, class Exec>
std::shared_ptr<const Operator<Kokkos::complex<float>, Exec>> two_grid(
    const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H, double compression,
    const ProgressCallback& progress);

}  // namespace lytikos
