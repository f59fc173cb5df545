#pragma once

#include <lytikos/comm/communicator.hpp>
#include <lytikos/core/compat/spaces.hpp>

namespace lytikos::drivers {

/// The bytes that one rank will allocate.
struct MemoryNeed {
  double host = 0;
  double device = 0;

  template <class Exec>
  static MemoryNeed in(double bytes) {
    return is_device<Exec> ? MemoryNeed{0, bytes} : MemoryNeed{bytes, 0};
  }
};

/// Throws OutOfMemory on all ranks if those of some node, or of some device, together need more
/// than it has free. A device that draws on the host's memory counts for both. Collective.
void require_memory(const Communicator& world, MemoryNeed need);

/// Whether require_memory would pass. Collective.
bool has_memory_for(const Communicator& world, MemoryNeed need);

/// The bytes that every rank can take at once where the default backend computes. Collective.
double free_memory_per_rank(const Communicator& world);

/// The most host memory that each rank has held so far, in bytes, summed. Collective.
double peak_host_memory(const Communicator& world);

}  // namespace lytikos::drivers
