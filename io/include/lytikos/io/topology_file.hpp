#pragma once

#include <lytikos/comm/topology.hpp>

namespace lytikos::io {

/// Reads a `Topology` from a Teuchos parameter list in XML or YAML, whose nested lists are the
/// parts of the tree. Throws `InvalidArgument` if the file cannot be read, has an unknown or bad
/// entry, or fails `Topology::check`. The call is collective.
Topology read_topology(const Communicator& comm, const std::string& path);

}  // namespace lytikos::io
