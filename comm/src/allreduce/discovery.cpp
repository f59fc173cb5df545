// The wiring of a job, from what hwloc finds on each node.
#include <array>
#include <map>
#include <optional>
#include <string>

#include <lytikos/comm/topology.hpp>
#include <lytikos/core/compat/device.hpp>

#include "comm/src/hardware.hpp"

namespace lytikos {

std::string place_of_this_rank() {
  std::array<char, MPI_MAX_PROCESSOR_NAME> node{};
  int length = 0;
  MPI_Get_processor_name(node.data(), &length);
  const std::string bus_address = device_bus_address();
  if (!bus_address.empty()) return node.data() + bridges_to(bus_address);
  // A rank that may wander between sockets is on none, so that every run finds the same tree.
  const std::optional<int> socket = socket_holding(processors_of_this_thread());
  return node.data() + (socket ? "/socket " + std::to_string(*socket) : std::string());
}

Topology topology_of_places(const std::vector<std::string>& places, const Machine& machine) {
  // Without figures from the user, a link between nodes counts as half as fast as one inside.
  const Link inside = machine.network, outside{2 * inside.latency, inside.bandwidth / 2};
  Topology topology{{{"network"}}};
  std::map<std::string, int> known;
  for (int rank = 0; rank < static_cast<int>(places.size()); ++rank) {
    const std::string path = places[rank] + '/';
    int parent = 0;
    for (std::size_t end = 0; (end = path.find('/', end)) != std::string::npos; ++end) {
      const auto [entry, is_new] = known.emplace(path.substr(0, end), topology.parts.size());
      if (is_new) {
        Topology::Part part{entry->first, parent, -1, parent == 0 ? outside : inside};
        // Sockets reach each other by many paths, and PCI hubs only through the node's memory.
        if (entry->first.find("/socket") != std::string::npos) part.lanes = 4;
        part.stores = parent == 0 && path.find("/pci") != std::string::npos;
        topology.parts.push_back(part);
      }
      parent = entry->second;
    }
    topology.parts.push_back({"rank " + std::to_string(rank), parent, rank, inside});
  }
  return topology;
}

}  // namespace lytikos
