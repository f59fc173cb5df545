#pragma once

#include <string>
#include <vector>

#include <lytikos/comm/communicator.hpp>

namespace lytikos::io {

/// A small text file, held in memory as a list of lines.
class TextFile {
 public:
  /// Splits `content` into lines. `path` only names the file in messages. Throws `InvalidArgument`
  /// if `LineReader` refuses a line.
  TextFile(std::string path, const std::string& content);

  const std::string& path() const { return path_; }
  /// Returns all lines, blank ones included, without their line endings.
  const std::vector<std::string>& lines() const { return lines_; }

  /// Returns a message about `lines()[index]`, as "path:line: text".
  std::string about(std::size_t index, const std::string& text) const;
  /// Throws `InvalidArgument` about `lines()[index]`, as "path:line: complaint".
  [[noreturn]] void refuse(std::size_t index, const std::string& complaint) const;

 private:
  std::string path_;
  std::vector<std::string> lines_;
};

/// Reads a text file on rank 0 and returns it on every rank, so that all ranks parse the same text.
/// Throws `InvalidArgument` if the file cannot be read, is not text, or is longer than 64 MiB. The
/// call is collective.
TextFile read_text_file(const Communicator& comm, const std::string& path);

/// Returns the extension of `path` in lower case and with its dot, such as ".npy".
std::string extension_of(const std::string& path);

}  // namespace lytikos::io
