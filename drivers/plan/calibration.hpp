#pragma once

#include <lytikos/comm/machine_file.hpp>

namespace lytikos::drivers {

/// Measures the ranks of this run for a few seconds, or for that share of them. What they cannot
/// show, such as the network from a single node, keeps its typical figure. Collective, and equal on
/// all ranks.
MachineFile calibrate(const Communicator& world, double effort = 1);

}  // namespace lytikos::drivers
