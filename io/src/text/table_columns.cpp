#include "io/src/text/table_columns.hpp"

#include <algorithm>
#include <set>

#include <lytikos/core/error.hpp>

#include "io/src/text/numbers.hpp"

namespace lytikos::io {
namespace {

std::size_t start_of_unit(const std::string& cell) {
  return std::min(cell.find_first_of("(["), cell.size());
}

ColumnNames::Names names_in(const TableLine& line) {
  ColumnNames::Names names;
  for (const std::string& cell : line.cells) {
    names.push_back(lower_case(trimmed(cell.substr(0, start_of_unit(cell)))));
  }
  return names;
}

/// The runs of letters: z_m gives z and m.
ColumnNames::Names letter_runs_in(const TableLine& line) {
  std::string text = lower_case(listed(line.cells));
  std::replace_if(
      text.begin(), text.end(), [](char letter) { return letter < 'a' || letter > 'z'; }, ' ');
  return words_of(text);
}

}  // namespace

ColumnNames::ColumnNames(const Names& required, const Names& optional)
    : required_(required), known_(required) {
  known_.insert(known_.end(), optional.begin(), optional.end());
}

bool ColumnNames::is_known(const std::string& name) const {
  return std::count(known_.begin(), known_.end(), name) == 1;
}

ColumnNames::Names ColumnNames::required_among(const Names& words) const {
  Names found;
  for (const std::string& word : words) {
    if (std::count(required_.begin(), required_.end(), word) == 1) found.push_back(word);
  }
  return found;
}

bool ColumnNames::is_header(const TableLine& line, bool commented) const {
  const Names names = names_in(line);
  const auto known = [&](const std::string& name) { return is_known(name); };
  if (names.size() > 1 && std::all_of(names.begin(), names.end(), known)) return true;
  const Names found = required_among(names);
  return found.size() == required_.size() && !(commented && found == required_);
}

ColumnNames::Names ColumnNames::read(const TableLine& header,
                                     const std::vector<TableLine>& rows) const {
  Names names = names_in(header);
  std::set<std::string> units_of_length;
  for (std::size_t k = 0; k < names.size(); ++k) {
    const std::string& cell = header.cells[k];
    if (!required_among({names[k]}).empty() && start_of_unit(cell) < cell.size()) {
      units_of_length.insert(cell.substr(start_of_unit(cell)));
    }
    // A column of text is a label. One of numbers may be misspelt, and is never dropped.
    const auto has_number = [&](const TableLine& row) {
      return k < row.cells.size() && starts_as_number(row.cells[k]);
    };
    if (is_known(names[k]) || std::none_of(rows.begin(), rows.end(), has_number)) continue;
    throw InvalidArgument(in_quotes(cell) + " is not one of the columns " + listed(known_));
  }
  for (const std::string& name : known_) {
    const auto count = std::count(names.begin(), names.end(), name);
    require(count < 2, "there are two columns named " + name);
    require(count >= std::count(required_.begin(), required_.end(), name),
            "there is no column named " + name);
  }
  require(units_of_length.size() < 2, listed(required_) + " must have one unit");
  return names;
}

bool ColumnNames::may_be_named_by(const TableLine& line, bool commented,
                                  const TableLine& first_row) const {
  const Names mentioned = required_among(letter_runs_in(line));
  const bool fits = line.cells.size() == first_row.cells.size();
  if (!commented && fits && line.separator == first_row.separator) return true;
  return mentioned != required_ && mentioned.size() >= (fits ? 1 : 2);
}

std::string listed(const ColumnNames::Names& names) {
  std::string text;
  for (const std::string& name : names) text += (text.empty() ? "" : ", ") + name;
  return text;
}

}  // namespace lytikos::io
