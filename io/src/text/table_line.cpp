#include "io/src/text/table_line.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include <lytikos/core/error.hpp>

#include "io/internal/numbers.hpp"

namespace lytikos::io {
namespace {

constexpr std::array<std::string_view, 7> spreadsheet_errors{"#N/A",  "#VALUE!", "#REF!", "#DIV/0!",
                                                             "#NUM!", "#NAME?",  "#NULL!"};

/// `text` with x for all that stands between double quotes, and for the # of a spreadsheet's error.
std::string with_literals_masked(std::string text) {
  for (const std::string_view error : spreadsheet_errors) {
    for (std::size_t at = 0; (at = text.find(error, at)) != std::string::npos;) text[at] = 'x';
  }
  for (std::size_t open = text.find('"'); open != std::string::npos;) {
    const std::size_t close = text.find('"', open + 1);
    if (close == std::string::npos) break;
    std::fill(&text[open], &text[close] + 1, 'x');
    open = text.find('"', close);
  }
  return text;
}

std::string before_comment(const std::string& masked) { return masked.substr(0, masked.find('#')); }

/// Between blanks, a comma within a word is a decimal mark.
char separator_of(const std::string& masked) {
  if (masked.find(';') != std::string::npos) return ';';
  const std::vector<std::string> words = words_of(masked);
  const auto parts = [&](const std::string& word) {
    const auto commas = std::count(word.begin(), word.end(), ',');
    return word.front() == ',' || word.back() == ',' || commas > (words.size() == 1 ? 0 : 1);
  };
  return std::any_of(words.begin(), words.end(), parts) ? ',' : ' ';
}

/// Whether a spreadsheet in another country could mean thousands by it, as by 1,500.
bool may_part_thousands(const std::string& cell) {
  const std::size_t first = cell.find_first_not_of("+-"), mark = cell.find_first_of(".,");
  return mark != std::string::npos && mark > first && mark - first <= 3 && cell[first] != '0' &&
         cell.size() == mark + 4 && to_integer(cell.substr(mark + 1));
}

/// Whether two words with one blank between them are one cell. So are a name and its unit, a
/// name and its #1, and, in a line that tabs part, any but two numbers that cannot be thousands and
/// their rest.
bool belong_together(const std::string& left, const std::string& right, bool has_tabs) {
  if (right.front() == '(' || right.front() == '[') return !starts_as_number(right);
  if (!has_tabs) return right.front() == '#' && !number_in(left);
  return !number_in(left) || !number_in(right) ||
         may_part_thousands(left + ',' + right.substr(0, right.find_first_of(".,")));
}

/// `text` with _ for each blank within a cell.
std::string with_inner_blanks_masked(const std::string& text) {
  const bool has_tabs = trimmed(text).find('\t') != std::string::npos;
  std::string masked = text;
  std::size_t last_begin = 0, last_end = 0;
  for (const std::string& word : words_of(text)) {
    const std::size_t begin = text.find(word, last_end);
    if (last_end > 0 && begin == last_end + 1 && text[last_end] == ' ' &&
        belong_together(text.substr(last_begin, last_end - last_begin), word, has_tabs)) {
      masked[last_end] = '_';
    }
    last_begin = begin;
    last_end = begin + word.size();
  }
  return masked;
}

}  // namespace

TableLine::TableLine(std::size_t index, const std::string& text)
    : index(index),
      text(text),
      separator(separator_of(before_comment(with_literals_masked(text)))) {
  split(0);
}

TableLine TableLine::split_again(char separator, std::size_t plain_cells) const {
  TableLine line = *this;
  line.separator = separator;
  line.split(plain_cells);
  return line;
}

TableLine TableLine::without_comments() const {
  return split_again(separator_of(with_literals_masked(text)), text.size());
}

void TableLine::split(std::size_t plain_cells) {
  std::string masked = with_literals_masked(text);
  if (plain_cells == 0) masked = before_comment(masked);
  if (separator == ' ') masked = with_inner_blanks_masked(masked);
  const std::string ends = separator == ' ' ? " \t" : std::string(1, separator);
  cells.clear();
  for (std::size_t begin = 0, end = 0; begin < masked.size(); begin = end + 1) {
    end = std::min(masked.find_first_of(cells.size() < plain_cells ? ends : ends + '#', begin),
                   masked.size());
    if (masked[end] == '#') masked.erase(end);
    std::string cell = trimmed(text.substr(begin, end - begin));
    if (cell.empty() && separator == ' ') continue;
    if (cell.size() > 1 && cell.front() == '"' && cell.back() == '"') {
      cell = trimmed(cell.substr(1, cell.size() - 2));
    }
    cells.push_back(cell);
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

std::optional<double> number_in(std::string cell) {
  std::replace(cell.begin(), cell.end(), ',', '.');
  return to_real(cell);
}

bool starts_as_number(const std::string& cell) {
  const std::size_t first = cell.find_first_not_of("(+-.");
  return first != std::string::npos && to_integer(cell.substr(first, 1));
}

DecimalMark::DecimalMark(const std::vector<TableLine>& rows,
                         const std::vector<std::size_t>& columns) {
  for (const TableLine& row : rows) {
    for (const std::size_t column : columns) {
      if (column >= row.cells.size()) break;
      const std::string& cell = row.cells[column];
      const std::size_t mark = cell.find_first_of(".,");
      if (mark == std::string::npos || !number_in(cell)) continue;
      // Where semicolons part the cells, the comma is at home, and elsewhere the point.
      if (may_part_thousands(cell) && (cell[mark] == ',') != (row.separator == ';')) continue;
      mark_ = cell[mark];
      first_index_ = row.index;
      return;
    }
  }
}

double DecimalMark::read(const std::string& cell) const {
  if (std::count(spreadsheet_errors.begin(), spreadsheet_errors.end(), cell) != 0) {
    throw InvalidArgument(cell + " is a spreadsheet's error, not a number");
  }
  const std::optional<double> number = number_in(cell);
  if (!number) throw InvalidArgument(in_quotes(cell) + " is not a finite number");
  const std::size_t mark = cell.find_first_of(".,");
  if (mark == std::string::npos || cell[mark] == mark_) return *number;
  const std::string doubt =
      mark_ == 0 ? " may be a fraction or thousands"
                 : " has another decimal mark than line " + std::to_string(first_index_ + 1);
  throw InvalidArgument(in_quotes(cell) + doubt + ": use one decimal mark, and none for thousands");
}

}  // namespace lytikos::io
