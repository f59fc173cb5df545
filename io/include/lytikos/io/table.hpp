#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include <lytikos/io/text_file.hpp>

namespace lytikos::io {

/// The numbers in one row of a table, by the names of their columns.
using TableRow = std::map<std::string, double>;

/// Reads a table of numbers and calls `visit` for each row. Commas, semicolons or blanks separate
/// the cells. A `#` starts a comment, and a title may come first.
///
/// A header line names the columns. Without one, the columns are `required`, in that order. Pass
/// all names in lower case.
/// - The header must have every column in `required`.
/// - It may have any column in `optional` or `incidental`. Other columns are skipped.
/// - If an `incidental` column is absent, only a column with a very similar name is suspected of
///   standing for it.
///
/// Returns warnings, as "path:line: text", about skipped text that may have been meant as data.
/// Throws `InvalidArgument` for a malformed table or one without rows. An `InvalidArgument` from
/// `visit` is rethrown with the path and the line.
std::vector<std::string> read_table(const TextFile& file, const std::vector<std::string>& required,
                                    const std::vector<std::string>& optional,
                                    const std::function<void(const TableRow&)>& visit,
                                    const std::vector<std::string>& incidental = {});

}  // namespace lytikos::io
