#pragma once

#include <lytikos/comm/topology.hpp>

namespace lytikos::io {

/// Reads and checks a Teuchos list whose nested lists are the parts of the tree. Collective.
Topology read_topology(const Communicator& comm, const std::string& path);

}  // namespace lytikos::io
