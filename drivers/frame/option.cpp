#include "drivers/frame/option.hpp"

#include <algorithm>
#include <iomanip>
#include <numeric>
#include <sstream>
#include <utility>

#include "io/internal/numbers.hpp"

namespace lytikos::drivers {
namespace {

/// Levenshtein's.
std::size_t edit_distance(const std::string& from, const std::string& to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t changed = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({changed, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string describe(const std::vector<Option>& options) {
  constexpr std::size_t width = 26;
  std::ostringstream lines;
  for (const Option& option : options) {
    lines << "  " << std::left << std::setw(width) << option.spelling();
    if (option.spelling().size() >= width) lines << '\n' << std::string(2 + width, ' ');
    lines << option.help;
    if (!option.otherwise.empty()) lines << " (default " << option.otherwise << ')';
    lines << '\n';
  }
  return lines.str();
}

std::string suggestion(const std::string& word, const std::vector<std::string>& names,
                       const std::string& prefix) {
  const std::string typed = io::lower_case(word);
  std::size_t nearest = typed.size() < 4 ? 2 : 3;
  std::string best;
  for (const std::string& name : names) {
    const bool starts_it = typed.size() > 2 && name.rfind(typed, 0) == 0;
    const std::size_t distance = starts_it ? 1 : edit_distance(typed, name);
    if (distance >= nearest) continue;
    nearest = distance;
    best = name;
  }
  return best.empty() ? "" : "; did you mean " + prefix + best + "?";
}

}  // namespace lytikos::drivers
