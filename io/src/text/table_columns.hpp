// What the lines before a table's rows say of its columns.
#pragma once

#include "io/src/text/table_line.hpp"

namespace lytikos::io {

/// The names that a table may give its columns.
class ColumnNames {
 public:
  using Names = std::vector<std::string>;

  ColumnNames(const Names& required, const Names& optional, const Names& incidental);

  const Names& required() const { return required_; }
  bool is_known(const std::string& name) const;

  std::size_t count_known(const TableLine& line) const;

  /// `commented` tells that the line stands behind a #, where it may as well be a remark.
  bool is_header(const TableLine& line, bool commented) const;

  /// Throws InvalidArgument unless the header has each name once, and one unit of length.
  void check(const TableLine& header) const;

  /// Throws InvalidArgument if a column that is not known may be a known one by another name.
  /// Returns whether it holds numbers that the user may expect to have an effect.
  bool check_other(const TableLine& header, std::size_t column,
                   const std::vector<TableLine>& rows) const;

  /// Whether a title, or a remark, could be a header that means another order than required().
  bool may_be_named_by(const TableLine& line, bool commented, const TableLine& first_row) const;

 private:
  /// The required names among some words, in their order there.
  Names required_among(const Names& words) const;

  Names required_;
  Names known_, incidental_;
};

/// The name of each column, in lower case and without its unit.
ColumnNames::Names names_in(const TableLine& header);

std::string listed(const ColumnNames::Names& names);

}  // namespace lytikos::io
