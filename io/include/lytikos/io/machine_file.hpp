#pragma once

#include <lytikos/comm/machine_file.hpp>

namespace lytikos::io {

/// As lytikos::read_machine_file, for a flat Teuchos list in any YAML, or in XML. Collective.
MachineFile read_machine_list(const Communicator& comm, const std::string& path);

}  // namespace lytikos::io
