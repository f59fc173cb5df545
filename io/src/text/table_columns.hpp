// What the lines before a table's rows say of its columns.
#pragma once

#include "io/src/text/table_line.hpp"

namespace lytikos::io {

/// The names that a table may give its columns.
class ColumnNames {
 public:
  using Names = std::vector<std::string>;

  ColumnNames(const Names& required, const Names& optional);

  const Names& required() const { return required_; }
  bool is_known(const std::string& name) const;

  /// `commented` tells that the line stands behind a #, where it may as well be a remark.
  bool is_header(const TableLine& line, bool commented) const;

  /// The name of each column, without its unit. Throws InvalidArgument.
  Names read(const TableLine& header, const std::vector<TableLine>& rows) const;

  /// Whether a title, or a remark, could be a header that means another order than required().
  bool may_be_named_by(const TableLine& line, bool commented, const TableLine& first_row) const;

 private:
  /// The required names among some words, in their order there.
  Names required_among(const Names& words) const;

  Names required_;
  Names known_;
};

std::string listed(const ColumnNames::Names& names);

}  // namespace lytikos::io
