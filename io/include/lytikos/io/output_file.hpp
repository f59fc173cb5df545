#pragma once

#include <functional>
#include <memory>
#include <string>

#include <lytikos/comm/communicator.hpp>

namespace lytikos::io {

class OutputClaim;

/// A file that appears under its name only when it is whole. While it lives, other processes are
/// refused the same file.
class OutputFile {
 public:
  /// Refuses a path that cannot be written, so make it before the work. It removes the temporary
  /// files that killed runs have left for this path. Collective.
  OutputFile(Communicator comm, std::string path);

  const Communicator& comm() const { return comm_; }
  const std::string& path() const { return path_; }
  /// Where a symbolic link leads, or else the path.
  const std::string& target() const { return target_; }
  /// Where the last iterate of a failed solve goes instead: x.failed.npy for x.npy.
  std::string path_after_failure() const;

  /// Every rank's `fill` is given one temporary name, beside the final one, which the file then
  /// takes. If `fill` throws, as it must on all ranks or none, an earlier file stays as it was.
  /// Collective.
  void write(const std::function<void(const std::string& temporary)>& fill) const;

  /// The same, for what rank 0 gives.
  void write_text(const std::string& text) const;

  /// Puts a whole file from the same folder in this one's place. One rank calls it.
  void replace_by(const std::string& whole) const;

 private:
  Communicator comm_;
  std::string path_;
  std::string target_;
  std::string temporary_;
  /// On rank 0.
  std::shared_ptr<const OutputClaim> claim_;
};

}  // namespace lytikos::io
