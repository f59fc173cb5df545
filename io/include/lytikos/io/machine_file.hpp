#pragma once

#include <lytikos/comm/machine_file.hpp>

namespace lytikos::io {

/// Reads a machine file that is a flat Teuchos parameter list, in XML or in any style of YAML.
/// `lytikos::read_machine_file` reads only plain lines of YAML. Throws `InvalidArgument` if the
/// file cannot be read or is invalid. The call is collective.
MachineFile read_machine_list(const Communicator& comm, const std::string& path);

}  // namespace lytikos::io
