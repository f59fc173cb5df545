#include "io/src/text/table_columns.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <lytikos/core/error.hpp>

#include "io/internal/numbers.hpp"

namespace lytikos::io {
namespace {

std::size_t start_of_unit(const std::string& cell) {
  return std::min(cell.find_first_of("(["), cell.size());
}

/// The runs of letters: z_m gives z and m.
ColumnNames::Names letter_runs_in(const std::string& words) {
  std::string text = lower_case(words);
  std::replace_if(
      text.begin(), text.end(), [](char letter) { return letter < 'a' || letter > 'z'; }, ' ');
  return words_of(text);
}

/// Whether one letter that is added, dropped or changed, or a swap of two, makes one of the other.
bool is_slip_of(const std::string& word, const std::string& name) {
  const auto [left, right] = std::mismatch(word.begin(), word.end(), name.begin(), name.end());
  std::string rest(left, word.end()), wanted(right, name.end());
  while (!rest.empty() && !wanted.empty() && rest.back() == wanted.back()) {
    rest.pop_back();
    wanted.pop_back();
  }
  return larger(rest.size(), wanted.size()) <= 1 ||
         (rest.size() == 2 && wanted == std::string{rest[1], rest[0]});
}

bool may_stand_for(const std::string& word, const std::string& name) {
  static const std::map<std::string, std::string> other_words{
      {"f", "frequency"}, {"hz", "frequency"}, {"omega", "frequency"}, {"wavelength", "frequency"},
      {"re", "real"},     {"amp", "real"},     {"amplitude", "real"},  {"strength", "real"},
      {"weight", "real"}, {"im", "imag"},      {"phase", "imag"}};
  const auto other = other_words.find(word);
  if (other != other_words.end() && other->second == name) return true;
  const std::size_t stem = 4;
  return name.size() >= stem &&
         (word.compare(0, stem, name, 0, stem) == 0 || is_slip_of(word, name));
}

/// Whether a column of that name is likely meant to make some rows count more than others.
bool may_weigh_rows(const std::string& word) {
  static const std::set<std::string> words{"w",           "wt",       "wts",   "wgt",
                                           "sigma",       "std",      "stdev", "stddev",
                                           "uncertainty", "variance", "mask",  "dead"};
  return words.count(word) > 0 || word.find("weight") != std::string::npos;
}

}  // namespace

ColumnNames::Names names_in(const TableLine& header) {
  ColumnNames::Names names;
  for (const std::string& cell : header.cells) {
    names.push_back(lower_case(trimmed(cell.substr(0, start_of_unit(cell)))));
  }
  return names;
}

ColumnNames::ColumnNames(const Names& required, const Names& optional, const Names& incidental)
    : required_(required), known_(required), incidental_(incidental) {
  known_.insert(known_.end(), optional.begin(), optional.end());
  known_.insert(known_.end(), incidental.begin(), incidental.end());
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

std::size_t ColumnNames::count_known(const TableLine& line) const {
  const Names names = names_in(line);
  return std::count_if(names.begin(), names.end(),
                       [&](const std::string& name) { return is_known(name); });
}

bool ColumnNames::is_header(const TableLine& line, bool commented) const {
  if (line.cells.size() > 1 && count_known(line) == line.cells.size()) return true;
  const Names found = required_among(names_in(line));
  const std::set<std::string> distinct(found.begin(), found.end());
  return distinct.size() == required_.size() && !(commented && found == required_);
}

void ColumnNames::check(const TableLine& header) const {
  const Names names = names_in(header);
  for (const std::string& name : known_) {
    const auto count = std::count(names.begin(), names.end(), name);
    require(count < 2, "there are two columns named " + name);
    require(count >= std::count(required_.begin(), required_.end(), name),
            "there is no column named " + name);
  }
  std::set<std::string> units_of_length;
  for (std::size_t k = 0; k < names.size(); ++k) {
    const std::string& cell = header.cells[k];
    if (!required_among({names[k]}).empty() && start_of_unit(cell) < cell.size()) {
      units_of_length.insert(cell.substr(start_of_unit(cell)));
    }
  }
  require(units_of_length.size() < 2, listed(required_) + " must have one unit");
}

bool ColumnNames::check_other(const TableLine& header, std::size_t column,
                              const std::vector<TableLine>& rows) const {
  const Names names = names_in(header), words = letter_runs_in(names[column]);
  const auto holds = [&](const auto& suits) {
    return std::any_of(rows.begin(), rows.end(), [&](const TableLine& row) {
      return column < row.cells.size() && suits(row.cells[column]);
    });
  };
  // 5Hz under "freq" is a value, and a date under "shot date" is none.
  const bool numbers = holds(number_in);
  if (!numbers && !(words.size() == 1 && holds(starts_as_number))) return false;
  const std::string unknown =
      in_quotes(header.cells[column]) + " is not one of the columns " + listed(known_);
  require(names[column] != "x" && names[column] != "y" && names[column] != "z", unknown);

  Names absent;
  std::copy_if(
      known_.begin(), known_.end(), std::back_inserter(absent),
      [&](const std::string& name) { return std::count(names.begin(), names.end(), name) == 0; });
  const auto meant = std::find_first_of(
      absent.begin(), absent.end(), words.begin(), words.end(),
      [](const std::string& name, const std::string& word) { return may_stand_for(word, name); });
  const auto is_incidental = [&](const std::string& name) {
    return std::count(incidental_.begin(), incidental_.end(), name) == 1;
  };
  if (meant != absent.end() && !is_incidental(*meant)) {
    const bool other_unit = std::count(words.begin(), words.end(), "wavelength") +
                                std::count(words.begin(), words.end(), "omega") >
                            0;
    throw InvalidArgument(
        unknown + ", and may stand for " + *meant +
        (other_unit ? ": turn it into cycles, 1 / wavelength or omega / 2 pi, and " : ": ") +
        "give it that name, or one such as 'note' to have it skipped");
  }
  require(std::none_of(words.begin(), words.end(), may_weigh_rows),
          unknown +
              (is_known("weight") ? ", and only a column named weight is applied, as the factor on "
                                    "each difference: give that, such as 1 / sigma, and name "
                                  : ", and weights cannot be applied: leave out the rows that are "
                                    "not to count, and name ") +
              "the column 'note' to have it skipped");
  if (meant != absent.end()) return true;
  return numbers && !std::all_of(absent.begin(), absent.end(), is_incidental) && !words.empty() &&
         words.front() != "unnamed";
}

bool ColumnNames::may_be_named_by(const TableLine& line, bool commented,
                                  const TableLine& first_row) const {
  const Names mentioned = required_among(letter_runs_in(listed(line.cells)));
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
