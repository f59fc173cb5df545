#pragma once

#include "drivers/helmholtz/run.hpp"

namespace lytikos::drivers {

/// Settles where this rank computes and how the slabs are cut, and refuses a run that the memory
/// cannot hold. Collective.
void place_run(const Communicator& world, const Options& options, HelmholtzRun& run);

}  // namespace lytikos::drivers
