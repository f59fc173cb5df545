// The memory that is left, and the ranks that draw on it. All calls are collective.
#pragma once

#include <algorithm>
#include <cmath>

#include <lytikos/comm/communicator.hpp>
#include <lytikos/core/compat/device.hpp>
#include <lytikos/core/memory.hpp>

namespace lytikos {

struct SharedMemory {
  Communicator ranks;
  double free;
};

inline SharedMemory memory_of_node(const Communicator& comm) {
  return {comm.node(), free_host_memory()};
}

inline SharedMemory memory_of_device(const Communicator& comm) {
  const Communicator node = comm.node();
  const std::size_t own = std::hash<std::string>()(device_description());
  const std::vector<std::size_t> devices = node.all_gather(own);
  const auto first_user = std::find(devices.begin(), devices.end(), own) - devices.begin();
  return {node.split(static_cast<int>(first_user), node.rank()),
          free_device_memory().value_or(HUGE_VAL)};
}

/// The bytes that every rank can take at once, on its device or else on its host.
inline double free_memory_per_rank(const Communicator& comm, bool device) {
  const auto share = [](const SharedMemory& memory) { return memory.free / memory.ranks.size(); };
  const double on_host = share(memory_of_node(comm)), on_device = share(memory_of_device(comm));
  const double least = device_shares_host_memory() ? std::min(on_host, on_device) : on_device;
  return comm.all_reduce(Reduction::min, device && least < HUGE_VAL ? least : on_host);
}

}  // namespace lytikos
