// Linux grants more memory than it has, and kills a process that then uses it. A large task
// therefore checks the free memory before it allocates.
#pragma once

#include <lytikos/comm/communicator.hpp>
#include <lytikos/core/compat/spaces.hpp>

namespace lytikos {

/// The bytes that one rank is about to allocate on its host and on its GPU.
struct MemoryNeed {
  double host = 0;
  double device = 0;

  /// Returns a need of `bytes` bytes in the memory of the execution or memory space `Space`.
  template <class Space>
  static MemoryNeed in(double bytes) {
    return is_device<Space> ? MemoryNeed{0, bytes} : MemoryNeed{bytes, 0};
  }
};

/// Checks that all ranks can allocate their `need` at the same time. The call is collective.
///
/// Throws `OutOfMemory` on all ranks if the ranks of a node, or of a GPU, together need more than
/// it has free. It also throws if a rank needs more than its `ulimit` allows. The need of a GPU
/// that shares the host's memory counts against both.
void require_memory(const Communicator& comm, MemoryNeed need);

/// Returns whether `require_memory` would pass. The call is collective.
bool has_memory_for(const Communicator& comm, MemoryNeed need);

/// Returns the bytes that every rank can allocate at the same time, on its GPU if `device` is true
/// and on its host otherwise. The value is equal on all ranks. The call is collective.
double free_memory_per_rank(const Communicator& comm, bool device = is_device<DefaultExecution>);

/// The bytes per rank below which a task may skip `require_memory`, because that check takes
/// milliseconds.
constexpr double bytes_worth_asking_for = 0x1p27;

}  // namespace lytikos
