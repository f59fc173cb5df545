#pragma once

#include <functional>
#include <string>

#include <lytikos/comm/communicator.hpp>

namespace lytikos::io {

/// A file that one process has open for writing. A call that fails throws InvalidArgument, as
/// "cannot write NAME: reason", on this rank alone.
///
/// Several ranks may write their own parts of one file, once its space is reserved. MPI-IO is not
/// used for that, since it reads meanings into paths, and may hang on a full disk.
class DiskFile {
 public:
  enum class Mode { existing, existing_or_new, emptied };

  /// Messages call it `name`.
  DiskFile(const std::string& path, std::string name, Mode mode);
  ~DiskFile();
  DiskFile(const DiskFile&) = delete;
  DiskFile& operator=(const DiskFile&) = delete;

  Index size() const;
  void write(Index offset, const char* bytes, Index count) const;
  void write(Index offset, const std::string& bytes) const {
    write(offset, bytes.data(), static_cast<Index>(bytes.size()));
  }
  /// Takes disk space for `count` bytes from `offset` on, so that writing them cannot fail.
  void reserve(Index offset, Index count) const;
  void truncate(Index size) const;
  /// Some file systems tell of a full disk only now.
  void sync() const;

  /// Some cluster file systems have no locks.
  enum class Lock { taken, held_by_another, unsupported };
  /// Tries to keep the file from others until it is closed.
  Lock lock() const;
  /// Whether the file has been removed since it was opened.
  bool is_removed() const;

 private:
  void require_success(bool success) const;

  std::string name_;
  int descriptor_;
};

/// Throws InvalidArgument with the reason that errno holds.
[[noreturn]] void refuse_to_write(const std::string& name);

/// Runs `work` on rank 0. What it throws reaches all ranks. Collective.
void on_first_rank(const Communicator& comm, const std::function<void()>& work);

}  // namespace lytikos::io
