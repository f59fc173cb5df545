#pragma once

#include <string>
#include <vector>

#include <lytikos/comm/communicator.hpp>

namespace lytikos::io {

/// A small text file, held whole.
class TextFile {
 public:
  TextFile(std::string path, const std::string& content);

  const std::string& path() const { return path_; }
  /// As a LineReader gives them, blank ones too.
  const std::vector<std::string>& lines() const { return lines_; }

  /// A message about lines()[index], as "path:line: text".
  std::string about(std::size_t index, const std::string& text) const;
  /// Throws such a message as InvalidArgument.
  [[noreturn]] void refuse(std::size_t index, const std::string& complaint) const;

 private:
  std::string path_;
  std::vector<std::string> lines_;
};

/// Rank 0 reads it and every rank holds it, so that all parse it alike. Collective.
TextFile read_text_file(const Communicator& comm, const std::string& path);

/// In lower case, as ".npy".
std::string extension_of(const std::string& path);

}  // namespace lytikos::io
