#include "io/src/disk_file.hpp"

#include <cerrno>
#include <cstring>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace lytikos::io {

void refuse_to_write(const std::string& name) {
  const std::string reason = std::strerror(errno);
  throw InvalidArgument("cannot write " + name + ": " + reason);
}

void on_first_rank(const Communicator& comm, const std::function<void()>& work) {
  comm.collectively([&] {
    if (comm.rank() == 0) work();
  });
}

DiskFile::DiskFile(const std::string& path, std::string name, Mode mode)
    : name_(std::move(name)),
      descriptor_(open(path.c_str(),
                       O_RDWR | O_CLOEXEC | (mode == Mode::existing ? 0 : O_CREAT) |
                           (mode == Mode::emptied ? O_TRUNC : 0),
                       0666)) {
  require_success(descriptor_ >= 0);
}

DiskFile::~DiskFile() { close(descriptor_); }

void DiskFile::require_success(bool success) const {
  if (!success) refuse_to_write(name_);
}

Index DiskFile::size() const { return lseek(descriptor_, 0, SEEK_END); }

void DiskFile::write(Index offset, const char* bytes, Index count) const {
  for (Index done = 0; done < count;) {
    const Index written = pwrite(descriptor_, bytes + done, count - done, offset + done);
    require_success(written > 0 || errno == EINTR);
    done += larger<Index>(written, 0);
  }
}

void DiskFile::reserve(Index offset, Index count) const {
  if (count == 0) return;
  int error = EINTR;
  while (error == EINTR) error = posix_fallocate(descriptor_, offset, count);
  errno = error;
  require_success(error == 0 || error == EOPNOTSUPP || error == EINVAL);
}

void DiskFile::truncate(Index size) const { require_success(ftruncate(descriptor_, size) == 0); }

void DiskFile::sync() const { require_success(fdatasync(descriptor_) == 0); }

DiskFile::Lock DiskFile::lock() const {
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return Lock::taken;
  return errno == EWOULDBLOCK ? Lock::held_by_another : Lock::unsupported;
}

bool DiskFile::is_removed() const {
  struct stat status {};
  return fstat(descriptor_, &status) != 0 || status.st_nlink == 0;
}

}  // namespace lytikos::io
