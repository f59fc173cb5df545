#pragma once

#include <sys/resource.h>

#include <lytikos/comm/communicator.hpp>

namespace lytikos::drivers {

/// The most host memory that each rank has held so far, in bytes, summed. Collective.
inline double peak_host_memory(const Communicator& world) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return world.sum(1024.0 * usage.ru_maxrss);
}

}  // namespace lytikos::drivers
