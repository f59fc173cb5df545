// Phrases for the lines of a printed report that sum up a list.
#pragma once

#include <algorithm>
#include <cmath>
#include <sstream>
#include <string>
#include <vector>

namespace lytikos::drivers {

/// Returns a whole number in full, and any other with so many significant digits.
inline std::string number_text(double value, int digits = 6) {
  std::ostringstream text;
  text.precision(value == std::floor(value) && std::abs(value) < 1e15 ? 15 : digits);
  text << value;
  return text.str();
}

/// Returns "3 to 15" for the least and the greatest of some values, or "3" if both read the same.
/// There must be a value.
inline std::string span_of(const std::vector<double>& values) {
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  const std::string from = number_text(*least), to = number_text(*most);
  return from == to ? from : from + " to " + to;
}

/// Returns "1 shot" or "64 shots". Without a `plural`, the noun gets an s.
inline std::string counted(std::size_t count, const std::string& noun,
                           const std::string& plural = "") {
  return std::to_string(count) + " " + (count == 1 ? noun : plural.empty() ? noun + "s" : plural);
}

}  // namespace lytikos::drivers
