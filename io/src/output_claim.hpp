#pragma once

#include <optional>

#include "io/src/disk_file.hpp"

namespace lytikos::io {

/// Keeps other runs from one output while it lives. It holds a lock on the file
/// TARGET.lytikos-lock, which names its host and process. Where the file system has no locks, that
/// name alone keeps off the runs of the same host. One rank makes it.
class OutputClaim {
 public:
  /// Throws InvalidArgument if another run holds the output, which messages call `name`. Otherwise
  /// it removes the temporary files that ended runs have left of it.
  OutputClaim(const std::string& target, const std::string& name);
  ~OutputClaim();
  OutputClaim(const OutputClaim&) = delete;
  OutputClaim& operator=(const OutputClaim&) = delete;

  static std::string path_for(const std::string& target) { return target + ".lytikos-lock"; }
  /// The name under which this process writes the output until it is whole.
  static std::string temporary_for(const std::string& target);

 private:
  std::string path_;
  /// It is empty if an earlier claim of this process holds the lock.
  std::optional<DiskFile> file_;
};

}  // namespace lytikos::io
