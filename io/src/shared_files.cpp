#include "io/src/shared_files.hpp"

#include <filesystem>
#include <string_view>

#include <lytikos/core/message.hpp>
#include <lytikos/io/checksum.hpp>

#include "io/src/input_file.hpp"

namespace lytikos::io {
namespace {

/// The blocks are spread evenly, from the file's first byte to its last.
Checksum checksum_of_blocks(const std::string& path) {
  constexpr Index block = 4096, most_blocks = 4096;
  std::ifstream file;
  file.rdbuf()->pubsetbuf(nullptr, 0);
  open_input(file, path);
  const Index size = file.seekg(0, std::ios::end).tellg();
  const Index blocks = smaller(divide_up(size, block), most_blocks), length = smaller(block, size);
  Checksum checksum = Checksum().add(size);
  std::string bytes(larger<Index>(length, 0), '\0');
  for (Index n = 0; n < blocks; ++n) {
    file.seekg((size - length) * n / larger<Index>(blocks - 1, 1)).read(bytes.data(), length);
    checksum.add(std::hash<std::string_view>()(bytes));
  }
  return checksum;
}

}  // namespace

void require_seen_by_all(const Communicator& comm, const std::string& path,
                         const std::string& refusal, const std::string& what) {
  std::error_code unknown;
  const bool sees = std::filesystem::exists(path, unknown);
  const Index seeing = comm.min(sees ? comm.rank() : comm.size());
  const Index blind = comm.min(sees ? comm.size() : comm.rank());
  if (larger(seeing, blind) == comm.size()) return;
  const std::string other = comm.describe_rank(seeing);
  throw InvalidArgument(sentence(refusal, ": ", comm.describe_rank(blind), " does not see the ",
                                 what, " that ", other,
                                 " does; it must be on a file system that all hosts share"));
}

void require_seen_by_first(const Communicator& comm, const std::string& path,
                           const std::string& refusal, const std::string& what) {
  std::error_code unknown;
  if (comm.any(comm.rank() == 0 && !std::filesystem::exists(path, unknown)))
    require_seen_by_all(comm, path, refusal, what);
}

void require_same_file(const Communicator& comm, const std::string& path) {
  if (comm.size() == 1) return;
  require_seen_by_all(comm, path, "cannot read " + path, "file");
  Checksum checksum;
  comm.collectively([&] { checksum = checksum_of_blocks(path); });
  comm.require_same("the file " + path, checksum.value >> 12);
}

}  // namespace lytikos::io
