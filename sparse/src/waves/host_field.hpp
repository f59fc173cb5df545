// A solution on the host, for work that needs it on this rank's planes and those within its reach.
#pragma once

#include <lytikos/sparse/helmholtz.hpp>

#include "sparse/src/grid/move_planes.hpp"
#include "sparse/src/grid/window.hpp"
#include "sparse/src/waves/field_factor.hpp"

namespace lytikos {

/// Sets a plane to the field on plane i of the unknowns. Several threads may call it at once.
using HostField = std::function<void(Index i, FastComplex* plane)>;

/// `H` and the solution `x` must outlive the result. Collective.
template <class Scalar, class Exec>
HostField host_field(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H, const Scalar* x) {
  const Slabs& slabs = H.slabs();
  const Index size = slabs.plane_size();
  const auto beside = [&](int rank, int end) {
    const Range own = slabs.planes_of(rank), all = planes_around(slabs, rank, reach_of_rank);
    return end == 0 ? Range{all.begin, own.begin} : Range{own.end, all.end};
  };
  const Range own = slabs.planes(), below = beside(slabs.comm().rank(), 0);
  Array<Scalar, Kokkos::HostSpace> copy;
  std::array<Array<Scalar, Kokkos::HostSpace>, 2> ends;
  slabs.comm().collectively([&] {
    for (int end = 0; end < 2; ++end) {
      ends[end] = allocate<Scalar, Kokkos::HostSpace>("lytikos::field", size,
                                                      beside(slabs.comm().rank(), end).size());
    }
    if (is_device<Exec>)
      copy = allocate<Scalar, Kokkos::HostSpace>("lytikos::field", size, own.size());
  });
  download(exec, copy.data(), x, copy.size());
  exec.fence();
  if (is_device<Exec>) x = copy.data();
  Transport<HostExecution> transport(slabs.comm());
  for (int end = 0; end < 2; ++end) {
    move_planes(HostExecution(), transport, slabs, size, x, own.begin, ends[end].data(),
                [&](int rank) { return beside(rank, end); });
  }
  return [&H, x, copy, ends, own, below, size](Index i, FastComplex* plane) {
    const Scalar* from = i < own.begin ? ends[0].data() + (i - below.begin) * size
                         : i < own.end ? x + (i - own.begin) * size
                                       : ends[1].data() + (i - own.end) * size;
    FieldFactor factor(H.medium(), H.scheme());
    for (Index j = 0; j < H.slabs().grid()[1]; ++j) {
      for (Index k = 0; k < H.slabs().grid()[2]; ++k)
        *plane++ = factor(i, j, k) * scalar_cast<FastComplex>(*from++);
    }
  };
}

}  // namespace lytikos
