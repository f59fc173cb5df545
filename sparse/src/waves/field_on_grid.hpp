#pragma once

#include <algorithm>

#include "sparse/src/grid/add_planes.hpp"
#include "sparse/src/waves/resampler.hpp"

namespace lytikos {

/// Returns the field of the solution `x` on `planes` of the grid `onto`. `x` is what the model
/// scatters from `wave`, unless that is null. Each rank interpolates the planes that lie among its
/// own, and sends them where they are wanted. Collective.
template <class Scalar, class Exec>
Array<Scalar, Kokkos::HostSpace> field_on_grid(const Exec& exec,
                                               const HelmholtzOperator<Scalar, Exec>& H,
                                               const Scalar* x, const Medium& onto, Range planes,
                                               const Incident* wave) {
  const Communicator& comm = H.comm();
  const Index size = onto.nodes[1] * onto.nodes[2];
  const Range own = H.scheme().layout(0).nodes_among(H.slabs().planes(), onto);
  const HostField solution = host_field(exec, H, x);
  Array<Scalar, Kokkos::HostSpace> field;
  comm.collectively([&] {
    field = allocate<Scalar, Kokkos::HostSpace>("lytikos::field", own.size(), size);
    const auto incident = IncidentOnGrid::at_taps(wave, H.scheme());
    const GridTaps taps = taps_of_grid(H.scheme(), onto);
    stream_in_shares("lytikos::resample", own, [&](Range share) {
      Resampler resampler(H.medium(), H.scheme(), taps, /*tolerance=*/0, solution, incident.get());
      std::vector<FastComplex> plane(size);
      for (Index i = share.begin; i < share.end; ++i) {
        resampler.sample(i, plane.data());
        std::transform(plane.begin(), plane.end(), field.data() + (i - own.begin) * size,
                       scalar_cast<Scalar, FastComplex>);
      }
    });
  });
  const bool stays =
      planes.empty() ? own.empty() : planes.begin == own.begin && planes.end == own.end;
  if (!comm.any(!stays)) return field;
  const std::vector<Scalar> moved = add_planes(
      comm, size, std::vector<Scalar>(field.data(), field.data() + field.size()), own, planes);
  comm.collectively(
      [&] { field = copy_to("lytikos::field", HostExecution(), moved.data(), moved.size()); });
  return field;
}

}  // namespace lytikos
