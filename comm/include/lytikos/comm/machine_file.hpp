// The file that `lytikos tune` writes. A Communicator carries it to the solvers.
#pragma once

#include <map>
#include <optional>
#include <string>

#include <lytikos/comm/machine.hpp>

namespace lytikos {

/// As constructed, it stands for no file.
struct MachineFile {
  std::optional<Cluster> cluster = std::nullopt;
  /// The share of the memory bandwidth that a step with multigrid reaches.
  double multigrid_efficiency = 1;
  Tuning tuning = {};
  /// Where it was read from.
  std::string path = {};

  /// Whether it speaks of that kind of processor.
  bool suits(bool device) const {
    return !cluster || cluster->machine.processor.asynchronous == device;
  }

  /// The text of the file, in the oldest format that holds it.
  std::string yaml() const;
};

/// From the entries of a file, by their names. A wrong one throws InvalidArgument.
MachineFile parse_machine_file(const std::string& path, std::map<std::string, std::string> entries);

/// From a YAML file, which rank 0 reads. Collective.
MachineFile read_machine_file(const Communicator& comm, const std::string& path);

/// What LYTIKOS_MACHINE holds on rank 0; empty if nothing. Collective.
std::string machine_file_in_environment(const Communicator& comm);

}  // namespace lytikos
