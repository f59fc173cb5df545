#pragma once

#include <string>
#include <vector>

#include <lytikos/comm/communicator.hpp>

namespace lytikos {

/// Starts Kokkos with a program's name and its --kokkos- flags. The ranks of a node take its GPUs
/// in turn, unless the user chose. Collective.
void start_kokkos(const Communicator& world, std::vector<std::string> arguments);

}  // namespace lytikos
