#pragma once

#include <lytikos/comm/machine_file.hpp>

#include "drivers/frame/options.hpp"

namespace lytikos::drivers {

/// The file of --machine, or else of LYTIKOS_MACHINE, or else none. Like any parameter file it is
/// a flat Teuchos list, in YAML or XML. Collective.
MachineFile machine_file_for(const Communicator& comm, const Options& options);

}  // namespace lytikos::drivers
