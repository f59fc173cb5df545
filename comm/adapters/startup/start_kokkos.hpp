#pragma once

#include <string>
#include <vector>

#include <lytikos/comm/communicator.hpp>

namespace lytikos {

/// Adds the flag by which the ranks of a node take its GPUs in turn, unless the user chose.
std::vector<std::string> with_device(std::vector<std::string> arguments, int node_rank,
                                     int devices);

/// Starts Kokkos with a program's name and its --kokkos- flags, on the ranks where it does not run
/// yet. Returns the flags that Kokkos did not take. Collective.
std::vector<std::string> start_kokkos(const Communicator& world,
                                      std::vector<std::string> arguments);

}  // namespace lytikos
