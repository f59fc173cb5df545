#include "io/src/input_file.hpp"

#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>

#include <lytikos/io/text_file.hpp>

namespace lytikos::io {

void open_input(std::ifstream& file, const std::string& path) {
  file.open(path, std::ios::binary);
  if (!file) throw InvalidArgument("cannot read " + path + ": " + std::strerror(errno));
  require(!std::filesystem::is_directory(path), "cannot read " + path + ": it is a folder");
}

TextFile read_text_file(const Communicator& comm, const std::string& path) {
  constexpr std::size_t longest_text = std::size_t{64} << 20;
  std::string text;
  comm.collectively([&] {
    if (comm.rank() != 0) return;
    std::ifstream file;
    open_input(file, path);
    for (std::array<char, 4096> piece{}; file.read(piece.data(), piece.size()).gcount() > 0;) {
      text.append(piece.data(), file.gcount());
      if (text.size() > longest_text) {
        throw InvalidArgument(path + " is longer than " + format_bytes(longest_text));
      }
    }
  });
  comm.broadcast(text, 0);
  return {path, text};
}

}  // namespace lytikos::io
