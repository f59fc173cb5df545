#include <algorithm>
#include <sstream>

#include <lytikos/io/observed_data.hpp>
#include <lytikos/io/table.hpp>

namespace lytikos::io {
namespace {

template <class... Parts>
[[noreturn]] void refuse_row(const Parts&... parts) {
  std::ostringstream text;
  text.precision(9);
  (text << ... << parts);
  throw InvalidArgument(text.str());
}

Index number_below(const TableRow& row, const char* name, std::size_t count) {
  const double number = row.at(name);
  if (number < 0 || number >= count || number != std::floor(number))
    refuse_row("the survey has no ", name, " ", number, ": it has ", count, ", numbered from 0");
  return static_cast<Index>(number);
}

/// Tables are often saved with five or six digits.
bool agrees(double saved, double exact) {
  return std::abs(saved - exact) <= 6e-5 * std::abs(exact);
}

/// In map coordinates six digits are not enough to tell one station from the next.
bool is_same_place(double saved, double exact, double spacing) {
  return std::abs(saved - exact) <=
         std::min(6e-5 * std::abs(exact) + 1e-3 * spacing, 0.05 * spacing);
}

}  // namespace

ObservedData read_observed_data(const TextFile& file, const Survey& survey,
                                const SurveyLayout& layout) {
  std::vector<std::string> axes{"x", "y", "z"};
  if (layout.medium.planar) axes = {"x", "z"};
  std::vector<std::string> columns{"solve", "receiver", "frequency", "real", "imag"};
  columns.insert(columns.begin() + 3, axes.begin(), axes.end());
  const double spacing = std::min(layout.medium.spacing[0], layout.medium.spacing[2]);

  std::vector<std::map<Index, std::complex<double>>> given(survey.shots.size());
  const auto take = [&](const TableRow& row) {
    const Index solve = number_below(row, "solve", survey.shots.size()),
                receiver = number_below(row, "receiver", survey.receivers.size());
    const double frequency = survey.shots[solve].frequency;
    if (!agrees(row.at("frequency"), frequency))
      refuse_row("the frequency is ", row.at("frequency"), ", but solve ", solve,
                 " of the survey has ", frequency);
    for (std::size_t n = 0; n < axes.size(); ++n) {
      const double coordinate = layout.receivers.at(receiver).at(n);
      if (!is_same_place(row.at(axes[n]), coordinate, spacing))
        refuse_row(axes[n], " is ", row.at(axes[n]), ", but receiver ", receiver,
                   " of the survey has ", coordinate);
    }
    if (!survey.active_receivers.empty() &&
        !std::count(survey.active_receivers[solve].begin(), survey.active_receivers[solve].end(),
                    receiver))
      refuse_row("receiver ", receiver, " of the survey does not listen to solve ", solve);
    if (!given[solve].try_emplace(receiver, row.at("real"), row.at("imag")).second)
      refuse_row("an earlier row is for solve ", solve, " and receiver ", receiver, " too");
  };
  ObservedData observed{SurveyData(given.size()), read_table(file, columns, {}, take)};

  for (std::size_t solve = 0; solve < given.size(); ++solve) {
    for (const Index receiver : survey.receivers_of(solve)) {
      const auto found = given[solve].find(receiver);
      if (found == given[solve].end())
        refuse_row(file.path(), " has no row for solve ", solve, " and receiver ", receiver);
      observed.data[solve].push_back(found->second);
    }
  }
  return observed;
}

}  // namespace lytikos::io
