#include "io/src/arrays/boeing_parser.hpp"

#include <lytikos/core/message.hpp>

#include "io/internal/numbers.hpp"

namespace lytikos::io {

BoeingParser::BoeingParser(const std::function<std::unique_ptr<std::istream>()>& open,
                           const std::string& name) {
  const auto text = open();
  LineReader lines(*text, name);
  std::string line;
  while (lines.number() < 4) {
    if (!lines.next(line)) lines.refuse("the file ends within its header");
    if (lines.number() == 1 && lower_case(line).find("%matrixmarket") != std::string::npos)
      lines.refuse("this is a Matrix Market file, so its name must end in .mtx");
    if (lines.number() == 3) read_type_and_sizes(lines, lower_case(line));
  }

  const bool has_values = header_.field != MarketHeader::Field::pattern;
  std::vector<FortranFormat> formats;
  for (std::size_t end = 0; formats.size() < (has_values ? 3U : 2U);) {
    const std::size_t begin = line.find('(', end);
    end = line.find(')', begin);
    if (end == std::string::npos || end - begin > 20)
      lines.refuse("expected a format for each list, such as (16I5) (20I4) (5E15.8)");
    formats.emplace_back(lines, line.substr(begin, end - begin + 1));
  }

  // The counts of lines in line 2 are often wrong, and are not needed.
  const bool has_vectors = lines.next(line) && lower_case(trimmed(line)).find_first_of("fm") == 0;
  if (has_vectors) warning_ = name + " also holds right-hand sides, which are not read";
  starts_.emplace(open(), name, 4 + has_vectors, formats[0], header_.columns + 1,
                  "column pointers");
  rows_.emplace(open(), name, starts_->last_line(), formats[1], header_.stored, "row indices");
  const Index parts = header_.field == MarketHeader::Field::complex ? 2 : 1;
  if (has_values)
    values_.emplace(open(), name, rows_->last_line(), formats[2], parts * header_.stored, "values");
}

void BoeingParser::read_type_and_sizes(const LineReader& lines, const std::string& line) {
  using Field = MarketHeader::Field;
  using Symmetry = MarketHeader::Symmetry;
  const std::vector<std::string> words = words_of(line);
  const auto is_letter = [&](int place, const std::string& letters) {
    return letters.find(words[0][place]) != std::string::npos;
  };
  if (words.size() < 4 || words[0].size() != 3 || !is_letter(0, "rcipq") ||
      !is_letter(1, "sruhz") || !is_letter(2, "ae"))
    lines.refuse("expected a type such as RUA, and the counts of rows, columns and entries");
  if (is_letter(2, "e")) lines.refuse("the matrix is a sum of elements: assemble it first");
  if (is_letter(0, "q")) lines.refuse("the matrix has its values in another file");
  header_.field = is_letter(0, "c")   ? Field::complex
                  : is_letter(0, "p") ? Field::pattern
                                      : Field::real;
  header_.symmetry = is_letter(1, "s")   ? Symmetry::symmetric
                     : is_letter(1, "h") ? Symmetry::hermitian
                     : is_letter(1, "z") ? Symmetry::skew
                                         : Symmetry::general;
  const auto count = [&](int place) {
    const Index value = to_integer(words[place]).value_or(-1);
    if (value < 0 || value > Index{1} << 40)
      lines.refuse("a count must be a whole number up to 2^40, not " + in_quotes(words[place]));
    return value;
  };
  header_.rows = count(1);
  header_.columns = count(2);
  header_.stored = count(3);
  header_.size_line = lines.number();
  if (header_.symmetry != Symmetry::general && header_.rows != header_.columns)
    lines.refuse("the matrix is not square, so it cannot have the symmetry of its type");
}

void BoeingParser::next_column() {
  ++column_;
  const Index pointer = starts_->next_integer(), last = header_.stored + 1;
  const bool is_last = column_ + 1 == header_.columns;
  if (pointer <= column_end_ || pointer > (column_ < 0 ? 1 : last) ||
      (is_last && pointer != last)) {
    starts_->lines().refuse(sentence("the column pointers must rise from 1 to ", last,
                                     ", and number ", column_ + 2, " is ", pointer));
  }
  column_end_ = pointer - 1;
}

bool BoeingParser::read_entry(std::vector<MarketEntry>& entries) {
  while (read_ == column_end_) {
    if (column_ + 1 == header_.columns) return false;
    next_column();
  }
  ++read_;
  const Index row = rows_->next_integer();
  if (row < 1 || row > header_.rows)
    rows_->lines().refuse(sentence("the row ", row, " is not within 1 to ", header_.rows));
  const double real = values_ ? values_->next_real() : 1;
  const double imaginary = header_.field == MarketHeader::Field::complex ? values_->next_real() : 0;
  add(rows_->lines(), {row - 1, column_, {real, imaginary}},
      "write U as the second letter of the type", entries);
  return true;
}

}  // namespace lytikos::io
