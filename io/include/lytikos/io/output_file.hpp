#pragma once

#include <functional>
#include <memory>
#include <string>

#include <lytikos/comm/communicator.hpp>

namespace lytikos::io {

class OutputClaim;

/// An output file that appears under its name only when it is complete. While the object lives, no
/// other process can open the same path as an `OutputFile`.
class OutputFile {
 public:
  /// Claims `path` and checks that it can be written, so construct the object before the work
  /// starts. It also removes the temporary files that killed runs left for this path.
  ///
  /// Throws `InvalidArgument` if the path cannot be written or another run is writing it. The call
  /// is collective.
  OutputFile(Communicator comm, std::string path);

  const Communicator& comm() const { return comm_; }
  const std::string& path() const { return path_; }
  /// Returns the file that is actually written: the target if `path()` is a symbolic link, and
  /// `path()` otherwise.
  const std::string& target() const { return target_; }
  /// Returns the path that takes the last iterate of a failed solve, such as `x.failed.npy` for
  /// `x.npy`.
  std::string path_after_failure() const;

  /// Calls `fill` on every rank with the same temporary path, in the folder of the final file, and
  /// then renames that file. `fill` must throw on all ranks or on none. If it throws, an earlier
  /// file stays unchanged. The call is collective.
  void write(const std::function<void(const std::string& temporary)>& fill) const;

  /// Writes the `text` of rank 0 as the whole file. Other ranks' `text` is ignored. Throws
  /// `InvalidArgument` if the write fails, and an earlier file then stays unchanged. The call is
  /// collective.
  void write_text(const std::string& text) const;

  /// Renames the complete file `whole`, which must be in the same folder, to `target()`. Only one
  /// rank may call it. Throws `InvalidArgument` on that rank if it fails.
  void replace_by(const std::string& whole) const;

 private:
  Communicator comm_;
  std::string path_;
  std::string target_;
  std::string temporary_;
  /// The lock on the path, which only rank 0 holds.
  std::shared_ptr<const OutputClaim> claim_;
};

}  // namespace lytikos::io
