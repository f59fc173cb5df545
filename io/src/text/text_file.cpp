#include <filesystem>
#include <sstream>

#include <lytikos/core/error.hpp>
#include <lytikos/io/line_reader.hpp>
#include <lytikos/io/text_file.hpp>

#include "io/internal/numbers.hpp"

namespace lytikos::io {

TextFile::TextFile(std::string path, const std::string& content) : path_(std::move(path)) {
  std::istringstream stream(content);
  LineReader reader(stream, path_);
  for (std::string line; reader.next(line);) lines_.push_back(line);
}

std::string TextFile::about(std::size_t index, const std::string& text) const {
  return path_ + ":" + std::to_string(index + 1) + ": " + text;
}

void TextFile::refuse(std::size_t index, const std::string& complaint) const {
  throw InvalidArgument(about(index, complaint));
}

std::string extension_of(const std::string& path) {
  return lower_case(std::filesystem::path(path).extension());
}

}  // namespace lytikos::io
