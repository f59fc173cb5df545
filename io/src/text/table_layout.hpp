// Which cells of a table's rows hold the known columns.
#pragma once

#include <lytikos/io/table.hpp>

#include "io/src/text/table_columns.hpp"

namespace lytikos::io {

/// A column that is not known is a label, and may hold any text.
class TableLayout {
 public:
  /// That of a table without a header.
  explicit TableLayout(const ColumnNames& columns);
  /// The header must have a known name.
  TableLayout(const ColumnNames& columns, const TableLine& header);

  /// The places of the known columns, in rising order.
  const std::vector<std::size_t>& known() const { return known_; }

  /// Splits a row as the header is split, since its labels may suggest another separator.
  TableLine split(const TableLine& row) const;

  /// Whether the row has the right count of cells, and a number in each known one.
  bool fits(const TableLine& row) const;
  /// Throws InvalidArgument for a wrong count of cells.
  void require_cells(const TableLine& row) const;
  /// Throws InvalidArgument, with the cell.
  TableRow read(const TableLine& row, const DecimalMark& mark) const;

 private:
  bool has_cells(const TableLine& row) const;

  ColumnNames::Names names_;
  std::vector<std::size_t> known_;
  char separator_ = ' ';
};

/// R, and pandas between blanks or tabs, start each row with a label for which the header has no
/// cell. This gives it an empty one. Returns a warning if only the counting of the rows shows it.
std::optional<std::string> name_row_labels(const ColumnNames& columns, TableLine& header,
                                           const std::vector<TableLine>& rows);

}  // namespace lytikos::io
