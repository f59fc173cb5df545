// How work and messages come to run beside an update, on a device and on a host.
#pragma once

#include <lytikos/core/compat/device.hpp>

#include "dense/internal/queue.hpp"

namespace lytikos {

/// Updates go to `bulk`, and what the next step waits for to `urgent`.
template <class Scalar, class Exec>
class Streams {
 public:
  Streams(const Exec& exec, Kernels kernels)
      : bulk(exec, kernels),
        urgent(bulk.has_vendor_gemm() || portable_gemm_runs_side_by_side()
                   ? *make_urgent_instance(exec)
                   : exec,
               kernels) {}

  void fence() const {
    urgent.exec().fence();
    bulk.exec().fence();
  }

  const Queue<Scalar, Exec> bulk, urgent;
};

/// Calls update(part) for parts that make up `columns`. MPI moves nothing while the host is in
/// GEMM, so a host pauses between some blocks until its messages are through.
template <class Exec, class Test, class Work>
void update_with_pauses(Range columns, Index block, const Test& messages_are_done,
                        const Work& update) {
  const Index piece = divide_up(columns.size(), 4 * block) * block;
  while (!columns.empty()) {
    const bool pause = !is_device<Exec> && !messages_are_done();
    const Range part = pause ? columns.piece(columns.begin, piece) : columns;
    update(part);
    columns.begin = part.end;
  }
}

}  // namespace lytikos
