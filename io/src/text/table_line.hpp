// One line of a table, as spreadsheets and people write it.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace lytikos::io {

struct TableLine {
  /// Splits `text` up to its comment. Throws InvalidArgument.
  TableLine(std::size_t index, const std::string& text);

  std::size_t index;
  /// A comma, a semicolon, or a blank for any run of blanks and tabs.
  char separator;
  /// Without their quotes. A row of separators alone has none.
  std::vector<std::string> cells;
};

/// The number in a cell, whose decimal mark may be a comma.
std::optional<double> number_in(std::string cell);

/// As 12, 5Hz and (1+2j) do.
bool starts_as_number(const std::string& cell);

/// Keeps a table to one decimal mark, since the other would part thousands.
class DecimalMark {
 public:
  /// Learns the mark from the first cell that leaves no doubt.
  explicit DecimalMark(const std::vector<TableLine>& rows);

  /// Throws InvalidArgument for a cell that is no number, or might be another.
  double read(const std::string& cell) const;

 private:
  char mark_ = 0;
  std::size_t first_index_ = 0;
};

}  // namespace lytikos::io
