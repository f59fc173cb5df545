#include "io/src/output_claim.hpp"

#include <array>
#include <cstdio>
#include <filesystem>
#include <fstream>

#include <unistd.h>

#include <lytikos/core/message.hpp>

namespace lytikos::io {
namespace {

constexpr const char* before_process = ".partial-";

std::string name_of_this_host() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

/// A process that has ended has no program any more, even before its parent has waited for it.
bool is_running(const std::string& process) {
  std::error_code error;
  static_cast<void>(std::filesystem::read_symlink("/proc/" + process + "/exe", error));
  return error != std::errc::no_such_file_or_directory;
}

void remove_leftovers(const std::filesystem::path& target) {
  const std::string prefix = target.filename().string() + before_process;
  std::error_code unknown;
  for (const auto& entry : std::filesystem::directory_iterator(
           std::filesystem::absolute(target).parent_path(), unknown)) {
    const std::string name = entry.path().filename();
    if (name.rfind(prefix, 0) != 0 || name == prefix) continue;
    const std::string process = name.substr(prefix.size());
    if (process.find_first_not_of("0123456789") == std::string::npos && !is_running(process))
      std::filesystem::remove(entry.path(), unknown);
  }
}

}  // namespace

std::string OutputClaim::temporary_for(const std::string& target) {
  return sentence(target, before_process, std::to_string(getpid()));
}

OutputClaim::OutputClaim(const std::string& target, const std::string& name)
    : path_(path_for(target)) {
  const std::string own_host = name_of_this_host(), own_process = std::to_string(getpid());
  // The last holder removes the file as it ends, and a lock on that file then guards nothing.
  for (int attempt = 0; attempt < 10 && (!file_ || file_->is_removed()); ++attempt) {
    const DiskFile::Lock lock = file_.emplace(path_, name, DiskFile::Mode::existing_or_new).lock();
    if (lock == DiskFile::Lock::taken) continue;
    std::string host, process;
    std::ifstream(path_) >> host >> process;
    if (host == own_host && process == own_process) {
      file_.reset();
      return;
    }
    require(lock == DiskFile::Lock::unsupported && !(host == own_host && is_running(process)),
            sentence("another run is writing ", name, ": ",
                     process.empty() ? "it" : sentence("process ", process, " on ", host),
                     " holds ", path_));
  }
  try {
    file_->truncate(0);
    file_->write(0, own_host + ' ' + own_process + '\n');
  } catch (const InvalidArgument&) {
    std::remove(path_.c_str());
    throw;
  }
  remove_leftovers(target);
}

OutputClaim::~OutputClaim() {
  if (file_) std::remove(path_.c_str());
}

}  // namespace lytikos::io
