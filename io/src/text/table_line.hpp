// One line of a table, as spreadsheets and people write it.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace lytikos::io {

struct TableLine {
  /// Splits `text` up to its comment, at the separator that it suggests.
  TableLine(std::size_t index, const std::string& text);

  /// The same line, split at `separator`, and with a # as text in its first `plain_cells` cells.
  TableLine split_again(char separator, std::size_t plain_cells) const;
  /// The same line, as if no # started a comment.
  TableLine without_comments() const;

  std::size_t index;
  std::string text;
  /// A comma, a semicolon, a tab, or a blank for any run of blanks and tabs.
  char separator;
  /// Without their quotes. A row of separators alone has none.
  std::vector<std::string> cells;

 private:
  void split(std::size_t plain_cells);
};

/// The number in a cell, whose decimal mark may be a comma.
std::optional<double> number_in(std::string cell);

/// As 12, 5Hz and (1+2j) do.
bool starts_as_number(const std::string& cell);

/// Keeps a table to one decimal mark, since the other would part thousands.
class DecimalMark {
 public:
  /// Learns the mark from the first cell of `columns` that leaves no doubt.
  DecimalMark(const std::vector<TableLine>& rows, const std::vector<std::size_t>& columns);

  /// Throws InvalidArgument for a cell that is no number, or might be another.
  double read(const std::string& cell) const;

 private:
  char mark_ = 0;
  std::size_t first_index_ = 0;
};

}  // namespace lytikos::io
