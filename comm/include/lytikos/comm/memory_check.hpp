// Linux grants more memory than it has, and kills a process that then uses it. So a large task asks
// first. All calls are collective.
#pragma once

#include <lytikos/comm/communicator.hpp>
#include <lytikos/core/compat/spaces.hpp>

namespace lytikos {

/// The bytes that one rank will allocate.
struct MemoryNeed {
  double host = 0;
  double device = 0;

  template <class Space>
  static MemoryNeed in(double bytes) {
    return is_device<Space> ? MemoryNeed{0, bytes} : MemoryNeed{bytes, 0};
  }
};

/// Throws OutOfMemory on all ranks if the ranks of some node, or of some device, together need more
/// than it has free. A device that draws on the host's memory counts for both. It also throws if a
/// rank needs more than its `ulimit` allows.
void require_memory(const Communicator& comm, MemoryNeed need);

/// Returns whether require_memory would pass.
bool has_memory_for(const Communicator& comm, MemoryNeed need);

/// Returns the bytes that every rank can take at once, on its device or else on its host.
double free_memory_per_rank(const Communicator& comm, bool device = is_device<DefaultExecution>);

/// A task that takes fewer bytes on each rank need not ask, since asking costs milliseconds.
constexpr double bytes_worth_asking_for = 0x1p27;

}  // namespace lytikos
