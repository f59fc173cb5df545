#include <string_view>

#include <lytikos/core/error.hpp>
#include <lytikos/io/line_reader.hpp>

namespace lytikos::io {

bool LineReader::next(std::string& line) {
  constexpr std::size_t longest_line = std::size_t{1} << 20;
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  constexpr int end = std::char_traits<char>::eof();
  line.clear();
  int letter = text_.sbumpc();
  if (letter == end) return false;
  ++number_;
  for (; letter != end && letter != '\n' && letter != '\r'; letter = text_.sbumpc()) {
    if (letter == 0)
      refuse("it holds zero bytes, as UTF-16 and archives do: save it as UTF-8 text");
    if (line.size() == longest_line)
      refuse("the line is longer than " + format_bytes(longest_line));
    line.push_back(static_cast<char>(letter));
  }
  is_unterminated_ = letter == end;
  if (letter == '\r' && text_.sgetc() == '\n') text_.sbumpc();
  if (number_ == 1 && line.rfind(byte_order_mark, 0) == 0) line.erase(0, byte_order_mark.size());
  return true;
}

std::string LineReader::about(const std::string& text) const {
  return name_ + ":" + std::to_string(larger<Index>(number_, 1)) + ": " + text;
}

void LineReader::refuse(const std::string& complaint) const {
  throw InvalidArgument(about(complaint));
}

}  // namespace lytikos::io
