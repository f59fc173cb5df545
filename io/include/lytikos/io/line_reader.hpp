#pragma once

#include <istream>
#include <string>

#include <lytikos/core/index.hpp>

namespace lytikos::io {

/// The lines of UTF-8 text, one at a time, without a byte-order mark and their LF, CRLF or CR.
class LineReader {
 public:
  /// Messages call the text `name`.
  LineReader(std::istream& text, std::string name) : text_(*text.rdbuf()), name_(std::move(name)) {}

  /// Returns false at the end.
  bool next(std::string& line);
  /// That of the last line, from 1.
  Index number() const { return number_; }
  /// Whether the text ended within the last line, before any line break.
  bool is_unterminated() const { return is_unterminated_; }
  /// Returns a message about the last line, as "name:number: text".
  std::string about(const std::string& text) const;

  /// Throws InvalidArgument about the last line, as "name:number: complaint".
  [[noreturn]] void refuse(const std::string& complaint) const;

 private:
  std::streambuf& text_;
  std::string name_;
  Index number_ = 0;
  bool is_unterminated_ = false;
};

}  // namespace lytikos::io
