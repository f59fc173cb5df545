#include "drivers/frame/memory_check.hpp"

#include <algorithm>
#include <cmath>

#include <sys/resource.h>

#include <lytikos/core/compat/device.hpp>
#include <lytikos/core/memory.hpp>

namespace lytikos::drivers {
namespace {

/// One memory, and the ranks that draw on it.
struct Pool {
  Communicator ranks;
  double free;
};

Pool host_pool(const Communicator& world) { return {world.node(), free_host_memory()}; }

Pool device_pool(const Communicator& world) {
  const Communicator node = world.node();
  const std::size_t own = std::hash<std::string>()(device_description());
  const std::vector<std::size_t> devices = node.all_gather(own);
  const auto first_user = std::find(devices.begin(), devices.end(), own) - devices.begin();
  return {node.split(static_cast<int>(first_user), node.rank()),
          free_device_memory().value_or(HUGE_VAL)};
}

void require_room(const Communicator& world, const Pool& pool, double own,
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
  require_room(world, device_pool(world), need.device, "on the device");
  if (device_shares_host_memory()) need.host += need.device;
  require_room(world, host_pool(world), need.host, "on the node");
}

bool has_memory_for(const Communicator& world, MemoryNeed need) {
  const auto lacks = [&](const Pool& pool, double own) {
    return world.any(pool.ranks.sum(own) > pool.free);
  };
  if (device_shares_host_memory()) need.host += need.device;
  return !lacks(device_pool(world), need.device) && !lacks(host_pool(world), need.host);
}

double free_memory_per_rank(const Communicator& world) {
  const auto share = [](const Pool& pool) { return pool.free / pool.ranks.size(); };
  const double on_host = share(host_pool(world)), on_device = share(device_pool(world));
  const bool apart = is_device<DefaultExecution> && !device_shares_host_memory();
  return world.all_reduce(Reduction::min, apart ? on_device : std::min(on_host, on_device));
}

double peak_host_memory(const Communicator& world) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return world.sum(1024.0 * usage.ru_maxrss);
}

}  // namespace lytikos::drivers
