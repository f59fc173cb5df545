#include "io/src/arrays/fortran_list.hpp"

#include <algorithm>
#include <cmath>
#include <regex>

#include <lytikos/core/message.hpp>

#include "io/internal/numbers.hpp"

namespace lytikos::io {

FortranFormat::FortranFormat(const LineReader& lines, const std::string& text) {
  static const std::regex one_field(
      R"(\((?:(\d{1,2})p,?)?([1-9]\d{0,3})?(?:[idfg]|es?)([1-9]\d{0,2})(?:\.(\d{1,2})(?:e\d)?)?\))");
  std::string compact = lower_case(text);
  compact.erase(std::remove(compact.begin(), compact.end(), ' '), compact.end());
  std::smatch parts;
  if (!std::regex_match(compact, parts, one_field))
    lines.refuse(in_quotes(text) + " is not a format such as (16I5) or (1P3D24.15)");
  scale = to_integer(parts[1]).value_or(0);
  per_line = to_integer(parts[2]).value_or(1);
  width = to_integer(parts[3]).value_or(0);
  decimals = compact.find('i') == std::string::npos ? to_integer(parts[4]).value_or(0) : 0;
}

FortranList::FortranList(std::unique_ptr<std::istream> text, const std::string& name,
                         Index lines_before, const FortranFormat& format, Index length,
                         const char* what)
    : text_(std::move(text)),
      lines_(*text_, name),
      format_(format),
      lines_before_(lines_before),
      length_(length),
      what_(what) {}

const std::string& FortranList::next_field() {
  const Index place = read_++ % format_.per_line;
  if (place > 0) return fields_[place];
  std::string line;
  do {
    if (!lines_.next(line))
      lines_.refuse(sentence("the file ends after ", read_ - 1, " of its ", length_, " ", what_));
  } while (lines_.number() <= lines_before_);

  // Old files have a blank for the plus sign of an exponent.
  for (std::size_t at = 0; (at = line.find_first_of("DEde", at)) < line.size();) {
    if (line[++at] == ' ') line[at] = '+';
  }
  // Some writers, SciPy among them, leave blanks between numbers and ignore the width.
  const Index count = smaller(format_.per_line, length_ - read_ + 1);
  fields_ = words_of(line);
  const Index missing = count * format_.width - static_cast<Index>(line.size());
  if (lines_.is_unterminated() && missing > 0)
    lines_.refuse(
        "the last line has no end and is shorter than its format, so the file may be cut short");
  if (static_cast<Index>(fields_.size()) == count) return fields_[0];
  if (static_cast<Index>(line.size()) <= (count - 1) * format_.width)
    lines_.refuse(sentence("expected ", count, " ", what_, ", and found ", in_quotes(line)));
  fields_.clear();
  for (Index n = 0; n < count; ++n)
    fields_.push_back(trimmed(line.substr(n * format_.width, format_.width)));
  return fields_[0];
}

Index FortranList::next_integer() {
  const std::string& field = next_field();
  if (const auto value = to_integer(field)) return *value;
  lines_.refuse(sentence("the ", what_, " must be whole numbers, not ", in_quotes(field)));
}

double FortranList::next_real() {
  const std::string& field = next_field();
  const auto value = to_fortran_real(field);
  if (!value) lines_.refuse(in_quotes(field) + " is not a number that double precision holds");
  if (*value != 0 && format_.decimals > 0 && field.find('.') == std::string::npos) {
    lines_.refuse(sentence(in_quotes(field),
                           " has no decimal point, so Fortran would divide it by 10^",
                           format_.decimals, " and other readers would not: write the point"));
  }
  const bool has_exponent = field.find_first_of("DEde+-", 1) != std::string::npos;
  return has_exponent ? *value : *value / std::pow(10.0, format_.scale);
}

}  // namespace lytikos::io
