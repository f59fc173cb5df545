#include "drivers/frame/memory_check.hpp"

#include <sys/resource.h>

#include "comm/src/free_memory.hpp"

namespace lytikos::drivers {
namespace {

void require_room(const Communicator& world, const SharedMemory& pool, double own,
                  const std::string& memory) {
  const double needed = pool.ranks.sum(own);
  const Index first = world.min(needed > pool.free ? world.rank() : world.size());
  if (first == world.size()) return;
  std::string message = "the problem is too large: it needs " + format_bytes(needed) + " " +
                        memory + " of rank " + std::to_string(first) + ", where " +
                        format_bytes(pool.free) + " are available";
  world.broadcast(message, static_cast<int>(first));
  throw OutOfMemory(message);
}

}  // namespace

void require_memory(const Communicator& world, MemoryNeed need) {
  require_room(world, memory_of_device(world), need.device, "on the device");
  if (device_shares_host_memory()) need.host += need.device;
  require_room(world, memory_of_node(world), need.host, "on the node");
}

bool has_memory_for(const Communicator& world, MemoryNeed need) {
  const auto lacks = [&](const SharedMemory& pool, double own) {
    return world.any(pool.ranks.sum(own) > pool.free);
  };
  if (device_shares_host_memory()) need.host += need.device;
  return !lacks(memory_of_device(world), need.device) && !lacks(memory_of_node(world), need.host);
}

double free_memory_per_rank(const Communicator& world) {
  return lytikos::free_memory_per_rank(world, is_device<DefaultExecution>);
}

double peak_host_memory(const Communicator& world) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return world.sum(1024.0 * usage.ru_maxrss);
}

}  // namespace lytikos::drivers
