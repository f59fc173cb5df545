#include "io/src/input_file.hpp"

#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <map>

#include <lytikos/io/text_file.hpp>

#include "io/src/shared_files.hpp"

namespace lytikos::io {
namespace {

/// Advice to save such a file as UTF-8 would mislead.
void refuse_binary_formats(const std::string& path) {
  static const std::map<std::string, std::string> formats{
      {".sgy", "SEG-Y"},         {".segy", "SEG-Y"},          {".su", "Seismic Unix"},
      {".npy", "a NumPy array"}, {".npz", "a NumPy archive"}, {".h5", "HDF5"},
      {".hdf5", "HDF5"},         {".mat", "MATLAB's format"}, {".xlsx", "a workbook"},
      {".xls", "a workbook"},    {".ods", "a workbook"},      {".parquet", "Parquet"}};
  const auto format = formats.find(extension_of(path));
  if (format == formats.end()) return;
  throw InvalidArgument(path + " is " + format->second +
                        ", and only text can be read here, such as a table in CSV");
}

}  // namespace

void open_input(std::ifstream& file, const std::string& path) {
  file.open(path, std::ios::binary);
  if (!file) throw InvalidArgument("cannot read " + path + ": " + std::strerror(errno));
  require(!std::filesystem::is_directory(path), "cannot read " + path + ": it is a folder");
}

TextFile read_text_file(const Communicator& comm, const std::string& path) {
  constexpr std::size_t longest_text = std::size_t{64} << 20;
  require_seen_by_first(comm, path, "cannot read " + path, "file");
  std::string text;
  comm.collectively([&] {
    if (comm.rank() != 0) return;
    std::ifstream file;
    open_input(file, path);
    for (std::array<char, 4096> piece{}; file.read(piece.data(), piece.size()).gcount() > 0;) {
      text.append(piece.data(), file.gcount());
      if (text.size() <= piece.size() && text.find('\0') != std::string::npos)
        refuse_binary_formats(path);
      if (text.size() > longest_text) {
        throw InvalidArgument(path + " is longer than " + format_bytes(longest_text));
      }
    }
  });
  comm.broadcast(text, 0);
  return {path, text};
}

}  // namespace lytikos::io
