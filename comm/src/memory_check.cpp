#include <algorithm>
#include <cmath>

#include <lytikos/comm/memory_check.hpp>
#include <lytikos/core/compat/device.hpp>
#include <lytikos/core/memory.hpp>

namespace lytikos {
namespace {

/// The memory that is left in one place, and the ranks that draw on it.
struct SharedMemory {
  Communicator ranks;
  double free;
};

SharedMemory memory_of_node(const Communicator& comm) { return {comm.node(), free_host_memory()}; }

SharedMemory memory_of_device(const Communicator& comm) {
  const Communicator node = comm.node();
  const std::size_t own = std::hash<std::string>()(device_description());
  const std::vector<std::size_t> devices = node.all_gather(own);
  const auto first_user = std::find(devices.begin(), devices.end(), own) - devices.begin();
  return {node.split(static_cast<int>(first_user), node.rank()),
          free_device_memory().value_or(HUGE_VAL)};
}

/// Describes what the lowest rank lacks, on every rank. It is empty if no rank lacks anything.
std::string shortage(const Communicator& comm, MemoryNeed need) {
  std::string message;
  const auto compare = [&](double needed, double free, const char* place) {
    if (needed <= free || !message.empty()) return;
    message = "the problem is too large: it needs " + format_bytes(needed) + " " + place +
              " of rank " + std::to_string(comm.rank()) + ", where " + format_bytes(free) +
              " are available";
  };
  const SharedMemory device = memory_of_device(comm), node = memory_of_node(comm);
  const double on_node = need.host + (device_shares_host_memory() ? need.device : 0);
  compare(device.ranks.sum(need.device), device.free, "on the device");
  compare(node.ranks.sum(on_node), node.free, "on the node");
  compare(need.host, free_address_space(), "within the ulimit");
  const Index first = comm.min(message.empty() ? comm.size() : comm.rank());
  if (first < comm.size()) comm.broadcast(message, static_cast<int>(first));
  return message;
}

}  // namespace

void require_memory(const Communicator& comm, MemoryNeed need) {
  const std::string message = shortage(comm, need);
  if (!message.empty()) throw OutOfMemory(message);
}

bool has_memory_for(const Communicator& comm, MemoryNeed need) {
  return shortage(comm, need).empty();
}

double free_memory_per_rank(const Communicator& comm, bool device) {
  const auto share = [](const SharedMemory& memory) { return memory.free / memory.ranks.size(); };
  const double on_host = std::min(share(memory_of_node(comm)), free_address_space());
  const double on_device = share(memory_of_device(comm));
  const double least = device_shares_host_memory() ? std::min(on_host, on_device) : on_device;
  return comm.all_reduce(Reduction::min, device && least < HUGE_VAL ? least : on_host);
}

}  // namespace lytikos
