#include <cstdio>
#include <filesystem>

#include <unistd.h>

#include <lytikos/io/output_file.hpp>
#include <lytikos/io/text_file.hpp>

#include "io/src/output_claim.hpp"
#include "io/src/shared_files.hpp"

namespace lytikos::io {
namespace {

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
  require_seen_by_first(comm_, std::filesystem::path(path_).parent_path() / ".",
                        "cannot write " + path_, "folder");
  on_first_rank(comm_, [&] {
    std::error_code unknown;
    if (std::filesystem::exists(path_, unknown)) {
      require(std::filesystem::is_regular_file(path_),
              "cannot write " + path_ + ": it is not a plain file");
      if (access(path_.c_str(), W_OK) != 0) refuse_to_write(path_);
    }
    if (unknown == std::errc::too_many_symbolic_link_levels) refuse_to_write(path_);
    target_ = end_of_links(path_);
    temporary_ = OutputClaim::temporary_for(target_);
    claim_ = std::make_shared<OutputClaim>(target_, path_);
    const DiskFile trial(temporary_, path_, DiskFile::Mode::emptied);
    if (std::remove(temporary_.c_str()) != 0) refuse_to_write(path_);
  });
  comm_.broadcast(target_, 0);
  comm_.broadcast(temporary_, 0);
  // Each rank writes its own part of an array.
  if (const std::string format = extension_of(path_); format == ".npy" || format == ".mtx")
    require_seen_by_all(comm_, OutputClaim::path_for(target_), "cannot write " + path_, "folder");
}

std::string OutputFile::path_after_failure() const {
  return std::filesystem::path(target_).replace_extension(
      ".failed" + std::filesystem::path(path_).extension().string());
}

void OutputFile::write(const std::function<void(const std::string&)>& fill) const {
  try {
    fill(temporary_);
    comm_.barrier();
    on_first_rank(comm_, [&] { replace_by(temporary_); });
  } catch (...) {
    if (comm_.rank() == 0) std::remove(temporary_.c_str());
    throw;
  }
}

void OutputFile::write_text(const std::string& text) const {
  write([&](const std::string& temporary) {
    on_first_rank(comm_,
                  [&] { DiskFile(temporary, path_, DiskFile::Mode::emptied).write(0, text); });
  });
}

void OutputFile::replace_by(const std::string& whole) const {
  DiskFile(whole, path_, DiskFile::Mode::existing).sync();
  inherit_permissions(whole, target_);
  if (std::rename(whole.c_str(), target_.c_str()) != 0) refuse_to_write(path_);
}

}  // namespace lytikos::io
