#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include <lytikos/io/text_file.hpp>

namespace lytikos::io {

/// A row's numbers by the names of their columns.
using TableRow = std::map<std::string, double>;

/// Visits the rows of a table of numbers, which are parted by commas, semicolons or blanks. '#'
/// starts a comment, and a title may come first. A line of names tells the columns: all of
/// `required`, any of `optional`, and others, which are skipped. Without one they are `required`.
/// Names are given in lower case. An InvalidArgument from `visit` gains the file and the line.
/// `incidental` columns are read as `optional` ones are, but where they are absent, only a column
/// with a name much like theirs is doubted.
///
/// Returns warnings, as "path:line: text", of what it skipped that may have been meant as data.
std::vector<std::string> read_table(const TextFile& file, const std::vector<std::string>& required,
                                    const std::vector<std::string>& optional,
                                    const std::function<void(const TableRow&)>& visit,
                                    const std::vector<std::string>& incidental = {});

}  // namespace lytikos::io
