// Media live on the host. What is made from them reaches a device in a few large pieces.
#pragma once

#include <lytikos/core/launch.hpp>
#include <lytikos/core/memory.hpp>
#include <lytikos/sparse/slabs.hpp>

namespace lytikos {

/// Calls fill(i, j, row) on the host's threads for the rows of some `planes`, which start as zeros.
template <class Value, class Fill>
void fill_planes_on_host(const Slabs& slabs, Range planes, Value* values, const Fill& fill) {
  const Index ny = slabs.grid()[1], nz = slabs.grid()[2], rows = planes.size() * ny;
  const HostExecution host;
  for_each_share("lytikos::fill_rows", host, {0, rows}, threads_for(host, rows),
                 [&](Range share, Index) {
                   for (Index row = share.begin; row < share.end; ++row) {
                     std::fill_n(values + row * nz, nz, Value());
                     fill(planes.begin + row / ny, row % ny, values + row * nz);
                   }
                 });
  host.fence();
}

/// Fills this rank's rows by fill(i, j, row) in memory that a device can read, some planes at a
/// time. For each piece it calls deliver(entries, values), which must have read the values when it
/// returns. `entries` are their places in this rank's vectors. Collective.
template <class Value, class Exec, class Fill, class Deliver>
void stage_rows(const Slabs& slabs, const Fill& fill, const Deliver& deliver) {
  constexpr Index most_bytes = 64 << 20;
  slabs.comm().collectively([&] {
    const Range planes = slabs.planes();
    const Index size = slabs.plane_size();
    const Index depth = larger<Index>(1, most_bytes / sizeof(Value) / size);
    const auto staged = allocate<Value, StagingMemory<Exec>>("lytikos::planes", size,
                                                             smaller(depth, planes.size()));
    for (Index first = planes.begin; first < planes.end; first += depth) {
      const Range some = planes.piece(first, depth);
      fill_planes_on_host(slabs, some, staged.data(), fill);
      deliver(Range{(some.begin - planes.begin) * size, (some.end - planes.begin) * size},
              staged.data());
    }
  });
}

/// Calls fill(i, j, row) on the host's threads for this rank's rows of `vector`, which start as
/// zeros. Collective.
template <class Scalar, class Exec, class Fill>
void fill_rows(const Exec& exec, const Slabs& slabs, Scalar* vector, const Fill& fill) {
  if (!has_device_shape<Exec>()) {
    return slabs.comm().collectively(
        [&] { fill_planes_on_host(slabs, slabs.planes(), vector, fill); });
  }
  stage_rows<Scalar, Exec>(slabs, fill, [&](Range entries, const Scalar* values) {
    upload(exec, vector + entries.begin, values, entries.size());
  });
}

}  // namespace lytikos
