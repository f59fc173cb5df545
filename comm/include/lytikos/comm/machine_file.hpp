// The machine file, which `lytikos tune` writes. A `Communicator` carries it to the solvers.
#pragma once

#include <map>
#include <optional>
#include <string>

#include <lytikos/comm/machine.hpp>

namespace lytikos {

/// The contents of a machine file. A default-constructed value stands for no file.
struct MachineFile {
  /// The measured hardware figures, or nothing if there is no file.
  std::optional<Cluster> cluster = std::nullopt;
  /// The fraction of the memory bandwidth that an iteration with multigrid reaches.
  double multigrid_efficiency = 1;
  /// The tuned settings of the solvers.
  Tuning tuning = {};
  /// The path that the file was read from.
  std::string path = {};

  /// Returns whether the file applies to a GPU if `device` is true, or to a CPU otherwise. A value
  /// without a `cluster` applies to both.
  bool suits(bool device) const {
    return !cluster || cluster->machine.processor.asynchronous == device;
  }

  /// Returns the text of the file, in the oldest format version that can hold its contents.
  std::string yaml() const;
};

/// Builds a machine file from `entries`, which maps each name to the text of its value. `path`
/// names the file in messages. Throws `InvalidArgument` for an unknown name, a bad value, a missing
/// required entry, or a newer format.
MachineFile parse_machine_file(const std::string& path, std::map<std::string, std::string> entries);

/// Reads a machine file in YAML on rank 0, and returns it on all ranks. Throws `InvalidArgument` if
/// the file cannot be read or is invalid. The call is collective.
MachineFile read_machine_file(const Communicator& comm, const std::string& path);

/// Returns the value that `LYTIKOS_MACHINE` has on rank 0, or an empty string if it is not set
/// there. The call is collective.
std::string machine_file_in_environment(const Communicator& comm);

}  // namespace lytikos
