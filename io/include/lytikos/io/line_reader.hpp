#pragma once

#include <istream>
#include <string>

#include <lytikos/core/index.hpp>

namespace lytikos::io {

/// Reads UTF-8 text line by line. It removes a byte-order mark and the line endings, which may be
/// LF, CRLF or CR.
class LineReader {
 public:
  /// Reads from `text`, which must outlive the reader. `name` names the text in messages.
  LineReader(std::istream& text, std::string name) : text_(*text.rdbuf()), name_(std::move(name)) {}

  /// Reads the next line into `line`, or returns false at the end of the text. Throws
  /// `InvalidArgument` if the line holds a zero byte or is longer than 1 MiB.
  bool next(std::string& line);
  /// Returns the number of the line that was read last, counted from 1.
  Index number() const { return number_; }
  /// Returns whether the line that was read last ended the text without a line break.
  bool is_unterminated() const { return is_unterminated_; }
  /// Returns a message about the line that was read last, as "name:number: text".
  std::string about(const std::string& text) const;

  /// Throws `InvalidArgument` about the line that was read last, as "name:number: complaint".
  [[noreturn]] void refuse(const std::string& complaint) const;

 private:
  std::streambuf& text_;
  std::string name_;
  Index number_ = 0;
  bool is_unterminated_ = false;
};

}  // namespace lytikos::io
