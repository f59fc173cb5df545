#include "io/src/text/table_layout.hpp"

#include <algorithm>
#include <numeric>

#include <lytikos/core/error.hpp>

#include "io/internal/numbers.hpp"

namespace lytikos::io {
namespace {

std::size_t count_tabs(const TableLine& line) {
  return std::count(line.text.begin(), line.text.end(), '\t');
}

/// Whether the first cells are 0, 1, 2, ... or 1, 2, 3, ...
bool are_numbered(const std::vector<TableLine>& rows) {
  Index next = rows.front().cells.front() == "0" ? 0 : 1;
  return std::all_of(rows.begin(), rows.end(),
                     [&](const TableLine& row) { return to_integer(row.cells.front()) == next++; });
}

/// Whether its first cell is a word, or is in quotes while some number is not, as R writes it.
bool starts_with_label(const TableLine& row) {
  if (!starts_as_number(row.cells.front())) return true;
  const std::size_t quotes = std::count(row.text.begin(), row.text.end(), '"');
  return row.text.front() == '"' && quotes < 2 * row.cells.size() && to_integer(row.cells.front());
}

}  // namespace

TableLayout::TableLayout(const ColumnNames& columns)
    : names_(columns.required()), known_(names_.size()) {
  std::iota(known_.begin(), known_.end(), 0);
}

TableLayout::TableLayout(const ColumnNames& columns, const TableLine& header)
    : names_(names_in(header)), separator_(header.separator) {
  for (std::size_t column = 0; column < names_.size(); ++column) {
    if (columns.is_known(names_[column])) known_.push_back(column);
  }
  if (separator_ == ' ' && count_tabs(header) + 1 == names_.size()) separator_ = '\t';
}

TableLine TableLayout::split(const TableLine& row) const {
  if (known_.size() == names_.size()) return row;
  // Tabs that only align the columns do not come one to a cell.
  const bool as_header = separator_ == '\t'
                             ? count_tabs(row) + 1 == names_.size()
                             : separator_ != ' ' && row.text.find(separator_) != std::string::npos;
  if (as_header) return row.split_again(separator_, known_.back());
  return row.cells.size() > known_.back() ? row : row.split_again(row.separator, known_.back());
}

bool TableLayout::has_cells(const TableLine& row) const {
  // Labels at the end may be left out. Between blanks they may have several words, if no label
  // before a known column could have them as well.
  const bool open_ended =
      row.separator == ' ' && known_.back() + 1 == known_.size() && known_.size() < names_.size();
  return row.cells.size() > known_.back() && (open_ended || row.cells.size() <= names_.size());
}

bool TableLayout::fits(const TableLine& row) const {
  return has_cells(row) && std::all_of(known_.begin(), known_.end(), [&](std::size_t column) {
           return number_in(row.cells[column]).has_value();
         });
}

void TableLayout::require_cells(const TableLine& row) const {
  if (has_cells(row)) return;
  const std::size_t count = row.cells.size();
  const std::string fault =
      count > names_.size()
          ? "cell " + std::to_string(names_.size() + 1) + ", " +
                in_quotes(row.cells[names_.size()]) + ", has no column"
          : "it ends before " + names_[*std::lower_bound(known_.begin(), known_.end(), count)];
  throw InvalidArgument("expected " + std::to_string(names_.size()) + " cells (" + listed(names_) +
                        "), not " + std::to_string(count) + ", in " + in_quotes(row.text) + ": " +
                        fault);
}

TableRow TableLayout::read(const TableLine& row, const DecimalMark& mark) const {
  TableRow numbers;
  for (const std::size_t column : known_) {
    try {
      numbers[names_[column]] = mark.read(row.cells[column]);
    } catch (const InvalidArgument& error) {
      throw InvalidArgument(std::string(error.what())
                                .append(" (cell ")
                                .append(std::to_string(column + 1))
                                .append(", column ")
                                .append(names_[column])
                                .append(")"));
    }
  }
  return numbers;
}

std::optional<std::string> name_row_labels(const ColumnNames& columns, TableLine& header,
                                           const std::vector<TableLine>& rows) {
  if (rows.empty()) return std::nullopt;
  const auto each_row = [&](const auto& suits) {
    return std::all_of(rows.begin(), rows.end(), suits);
  };
  const bool after_tab =
      header.separator == ' ' && header.text.front() == '\t' && each_row([&](const TableLine& row) {
        return row.text.front() != '\t' && count_tabs(row) == count_tabs(header);
      });
  const TableLayout layout(columns, header);
  const bool longer =
      each_row([&](const TableLine& row) { return row.cells.size() == header.cells.size() + 1; });
  const bool labelled =
      after_tab || (longer && each_row(starts_with_label) && header.text.front() == '"');
  const bool counted = longer && are_numbered(rows) &&
                       (rows.size() > 1 || header.text.front() == ' ') &&
                       !layout.fits(rows.front());
  if (labelled || counted) header.cells.insert(header.cells.begin(), "");

  // R calls the labels X once it has read them, beside our x.
  const auto x = std::find(header.cells.begin(), header.cells.end(), "X");
  if (x - header.cells.begin() < 2 && x != header.cells.end() &&
      std::count(x, header.cells.end(), "x") == 1 && are_numbered(rows))
    x->clear();

  if (labelled || !counted) return std::nullopt;
  return "the rows have one cell more than the header, so their first is taken as a row number";
}

}  // namespace lytikos::io
