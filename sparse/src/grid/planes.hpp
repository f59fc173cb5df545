// Media live on the host. What is made from them reaches a device in a few large pieces.
#pragma once

#include <lytikos/core/launch.hpp>
#include <lytikos/core/memory.hpp>
#include <lytikos/sparse/slabs.hpp>

#include "sparse/src/grid/box.hpp"

namespace lytikos {

/// Calls fill(i, j, row) on the host's threads for the rows of a `part`, which start as zeros. Each
/// thread has its own copy of `fill`.
template <class Value, class Fill>
void fill_planes_on_host(const GridPart& part, Value* values, const Fill& fill) {
  const Index ny = part.grid[1], nz = part.grid[2], rows = part.planes.size() * ny;
  const HostExecution host;
  for_each_share("lytikos::fill_rows", host, {0, rows}, threads_for(host, rows),
                 [&](Range share, Index) {
                   // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): some have state
                   Fill own = fill;
                   for (Index row = share.begin; row < share.end; ++row) {
                     std::fill_n(values + row * nz, nz, Value());
                     own(part.planes.begin + row / ny, row % ny, values + row * nz);
                   }
                 });
  host.fence();
}

/// Fills the rows of this rank's `part` by fill(i, j, row) in memory that a device can read, some
/// planes at a time. For each piece it calls deliver(entries, values), which must have read the
/// values when it returns. `entries` are their places in the part. Collective.
template <class Value, class Exec, class Fill, class Deliver>
void stage_rows(const Communicator& comm, const GridPart& part, const Fill& fill,
                const Deliver& deliver) {
  const Index most_bytes = (has_device_shape<Exec>() ? 64 : 4) << 20;
  comm.collectively([&] {
    const Range planes = part.planes;
    const Index size = part.plane_size();
    const Index depth = larger<Index>(1, most_bytes / sizeof(Value) / size);
    const auto staged = allocate<Value, StagingMemory<Exec>>("lytikos::planes", size,
                                                             smaller(depth, planes.size()));
    for (Index first = planes.begin; first < planes.end; first += depth) {
      const Range some = planes.piece(first, depth);
      fill_planes_on_host({part.grid, some}, staged.data(), fill);
      deliver(Range{(some.begin - planes.begin) * size, (some.end - planes.begin) * size},
              staged.data());
    }
  });
}

/// Calls fill(i, j, row) on the host's threads for this rank's rows of `vector`, which start as
/// zeros. Collective.
template <class Scalar, class Exec, class Fill>
void fill_rows(const Exec& exec, const Slabs& slabs, Scalar* vector, const Fill& fill) {
  const GridPart part{slabs.grid(), slabs.planes()};
  if (!has_device_shape<Exec>())
    return slabs.comm().collectively([&] { fill_planes_on_host(part, vector, fill); });
  stage_rows<Scalar, Exec>(slabs.comm(), part, fill, [&](Range entries, const Scalar* values) {
    upload(exec, vector + entries.begin, values, entries.size());
  });
}

}  // namespace lytikos
