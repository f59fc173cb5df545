#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>

#include <fcntl.h>
#include <unistd.h>

#include <lytikos/io/output_file.hpp>

namespace lytikos::io {
namespace {

/// Some file systems tell of a full disk only now.
bool reaches_disk(const std::string& path) {
  const int descriptor = open(path.c_str(), O_WRONLY);
  if (descriptor < 0) return false;
  const bool written = fsync(descriptor) == 0;
  return close(descriptor) == 0 && written;
}

/// Where symbolic links lead, though nothing need be there yet.
std::string end_of_links(std::filesystem::path path) {
  std::error_code unknown;
  while (is_symlink(path, unknown)) path = path.parent_path() / read_symlink(path);
  return path;
}

void inherit_permissions(const std::string& heir, const std::string& earlier) {
  std::error_code unsupported;
  const auto status = std::filesystem::status(earlier, unsupported);
  if (exists(status)) std::filesystem::permissions(heir, status.permissions(), unsupported);
}

}  // namespace

OutputFile::OutputFile(Communicator comm, std::string path)
    : comm_(std::move(comm)), path_(std::move(path)) {
  on_first_rank([&] {
    std::error_code unknown;
    if (std::filesystem::exists(path_, unknown)) {
      require(std::filesystem::is_regular_file(path_),
              "cannot write " + path_ + ": it is not a plain file");
      if (access(path_.c_str(), W_OK) != 0) return false;
    }
    if (unknown == std::errc::too_many_symbolic_link_levels) return false;
    target_ = end_of_links(path_);
    temporary_ = target_ + ".partial-" + std::to_string(getpid());
    return std::ofstream(temporary_).is_open() && std::remove(temporary_.c_str()) == 0;
  });
  comm_.broadcast(temporary_, 0);
}

void OutputFile::write(const std::function<void(const std::string&)>& fill) const {
  try {
    fill(temporary_);
    comm_.barrier();
    on_first_rank([&] {
      if (!reaches_disk(temporary_)) return false;
      inherit_permissions(temporary_, target_);
      return std::rename(temporary_.c_str(), target_.c_str()) == 0;
    });
  } catch (...) {
    if (comm_.rank() == 0) std::remove(temporary_.c_str());
    throw;
  }
}

void OutputFile::write_text(const std::string& text) const {
  write([&](const std::string& temporary) {
    on_first_rank(
        [&] { return (std::ofstream(temporary, std::ios::binary) << text).flush().good(); });
  });
}

void OutputFile::on_first_rank(const std::function<bool()>& succeeds) const {
  comm_.collectively([&] {
    if (comm_.rank() != 0 || succeeds()) return;
    throw InvalidArgument("cannot write " + path_ + ": " + std::strerror(errno));
  });
}

}  // namespace lytikos::io
