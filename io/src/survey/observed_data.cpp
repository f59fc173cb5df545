#include <algorithm>
#include <set>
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

std::vector<std::string> axes_of(bool planar) {
  if (planar) return {"x", "z"};
  return {"x", "y", "z"};
}

std::vector<std::string> read_rows(const TextFile& file, const std::vector<std::string>& axes,
                                   const std::function<void(const TableRow&)>& visit) {
  std::vector<std::string> columns{"solve", "receiver", "frequency", "real", "imag"};
  columns.insert(columns.begin() + 3, axes.begin(), axes.end());
  return read_table(file, columns, {"weight"}, visit);
}

Index place_among(const std::vector<double>& numbers, double number) {
  return std::lower_bound(numbers.begin(), numbers.end(), number) - numbers.begin();
}

}  // namespace

ObservedReceivers find_observed_receivers(const TextFile& file, bool planar, std::size_t solves) {
  const std::vector<std::string> axes = axes_of(planar);
  std::map<double, std::vector<double>> places;
  std::vector<std::set<double>> of_solves(solves);
  read_rows(file, axes, [&](const TableRow& row) {
    of_solves[number_below(row, "solve", solves)].insert(row.at("receiver"));
    std::vector<double>& place = places[row.at("receiver")];
    while (place.size() < axes.size()) place.push_back(row.at(axes[place.size()]));
  });
  ObservedReceivers found{{}, {}, std::vector<std::vector<Index>>(solves)};
  for (const auto& [number, place] : places) {
    found.numbers.push_back(number);
    found.coordinates.push_back(place);
  }
  for (std::size_t solve = 0; solve < solves; ++solve) {
    if (of_solves[solve].empty()) refuse_row(file.path(), " has no row for solve ", solve);
    for (const double number : of_solves[solve])
      found.active[solve].push_back(place_among(found.numbers, number));
  }
  return found;
}

ObservedData read_observed_data(const TextFile& file, const Survey& survey,
                                const SurveyLayout& layout, const std::vector<double>& numbers) {
  const std::vector<std::string> axes = axes_of(layout.medium.planar);
  const double spacing = std::min(layout.medium.spacing[0], layout.medium.spacing[2]);

  std::vector<std::map<Index, std::pair<std::complex<double>, double>>> given(survey.shots.size());
  bool has_weights = false;
  const auto take = [&](const TableRow& row) {
    const Index solve = number_below(row, "solve", survey.shots.size()),
                receiver = numbers.empty() ? number_below(row, "receiver", survey.receivers.size())
                                           : place_among(numbers, row.at("receiver"));
    const double frequency = survey.shots[solve].frequency;
    if (!agrees(row.at("frequency"), frequency))
      refuse_row("the frequency is ", row.at("frequency"), ", but solve ", solve,
                 " of the survey has ", frequency);
    for (std::size_t n = 0; n < axes.size(); ++n) {
      const double coordinate = layout.receivers.at(receiver).at(n);
      if (!is_same_place(row.at(axes[n]), coordinate, spacing))
        refuse_row(axes[n], " is ", row.at(axes[n]), ", but receiver ", row.at("receiver"),
                   numbers.empty() ? " of the survey has " : " of an earlier row has ", coordinate);
    }
    if (!survey.active_receivers.empty() &&
        !std::count(survey.active_receivers[solve].begin(), survey.active_receivers[solve].end(),
                    receiver))
      refuse_row("receiver ", receiver, " of the survey does not listen to solve ", solve);
    has_weights = row.count("weight") > 0;
    const double weight = has_weights ? row.at("weight") : 1;
    if (weight < 0) refuse_row("the weight must be zero or more");
    if (!given[solve]
             .try_emplace(receiver, std::complex(row.at("real"), row.at("imag")), weight)
             .second)
      refuse_row("an earlier row is for solve ", solve, " and receiver ", row.at("receiver"),
                 " too");
  };
  ObservedData observed{SurveyData(given.size()), read_rows(file, axes, take)};
  if (has_weights) observed.weights.resize(given.size());

  for (std::size_t solve = 0; solve < given.size(); ++solve) {
    for (const Index receiver : survey.receivers_of(solve)) {
      const auto found = given[solve].find(receiver);
      if (found == given[solve].end())
        refuse_row(file.path(), " has no row for solve ", solve, " and receiver ", receiver);
      observed.data[solve].push_back(found->second.first);
      if (has_weights) observed.weights[solve].push_back(found->second.second);
    }
  }
  return observed;
}

}  // namespace lytikos::io
