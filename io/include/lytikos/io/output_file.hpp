#pragma once

#include <functional>
#include <string>

#include <lytikos/comm/communicator.hpp>

namespace lytikos::io {

/// A file that appears under its name only when it is whole. All calls are collective.
class OutputFile {
 public:
  /// Refuses a path that cannot be written, so make it before the work. It leaves nothing on disk.
  OutputFile(Communicator comm, std::string path);

  const Communicator& comm() const { return comm_; }
  const std::string& path() const { return path_; }

  /// Every rank's `fill` is given one temporary name, beside the final one, which the file then
  /// takes. If `fill` throws, as it must on all ranks or none, an earlier file stays as it was.
  void write(const std::function<void(const std::string& temporary)>& fill) const;

  /// The same, for what rank 0 gives.
  void write_text(const std::string& text) const;

 private:
  void on_first_rank(const std::function<bool()>& succeeds) const;

  Communicator comm_;
  std::string path_;
  /// Where a symbolic link leads.
  std::string target_;
  std::string temporary_;
};

}  // namespace lytikos::io
