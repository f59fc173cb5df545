#include "io/src/fields/ticks.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iomanip>
#include <locale>
#include <sstream>
#include <utility>

namespace lytikos::io {
namespace {

struct ThousandsApart : std::numpunct<char> {
  std::string do_grouping() const override { return "\3"; }
};

/// Spells a number with so many decimals. Its thousands are set apart if it is `grouped`.
std::string fixed_label(double value, int decimals, bool grouped) {
  std::ostringstream text;
  text.imbue(grouped ? std::locale(std::locale::classic(), new ThousandsApart)
                     : std::locale::classic());
  text << (value < 0 ? "−" : "") << std::fixed << std::setprecision(std::max(decimals, 0))
       << std::abs(value);
  return text.str();
}

int decade_of(double size) { return static_cast<int>(std::floor(std::log10(size) + 1e-9)); }

/// Returns the multiple of three that labels of this size leave out of their exponent.
int shared_exponent(double size) {
  if (size == 0 || (size >= 1e-2 && size < 1e8)) return 0;
  return 3 * static_cast<int>(std::floor(decade_of(size) / 3.0));
}

std::vector<Tick> multiples_between(double first, double last, double step) {
  const bool grouped = std::max(std::abs(first), std::abs(last)) >= 1e4;
  const double lowest = std::ceil(first / step - 1e-6);
  std::vector<Tick> marks;
  for (int n = 0; lowest + n <= last / step + 1e-6; ++n) {
    const double value = (lowest + n) * step;
    marks.push_back({(value - first) / (last - first),
                     value == 0 ? "0" : fixed_label(value, -decade_of(step), grouped)});
  }
  return marks;
}

}  // namespace

Ticks round_ticks(double first, double last, int pixels,
                  const std::function<int(const std::string&)>& room_for, double finest) {
  const double size = std::max(std::abs(first), std::abs(last));
  if (!std::isfinite(last - first) || size < 1e-290 || last - first <= 1e-12 * size)
    return {{{0.5, number_label(first)}}};
  const int exponent = shared_exponent(size);
  const double unit = std::pow(10.0, exponent), length = (last - first) / unit;
  Ticks ticks{{}, exponent == 0 ? "" : "×" + power_label(exponent)};
  const auto fit = [&](const std::vector<Tick>& marks) {
    int room = 0;
    for (const Tick& mark : marks) room = std::max(room, room_for(mark.label));
    return marks.size() < 2 || (marks[1].share - marks[0].share) * pixels >= room;
  };
  for (int decade = decade_of(length) - 2;; ++decade) {
    for (const int digit : {1, 2, 5}) {
      const double step = digit * std::pow(10.0, decade);
      if (step * unit < finest) continue;
      std::vector<Tick> marks = multiples_between(first / unit, last / unit, step);
      if (marks.size() < 2 && !ticks.marks.empty()) {
        // One tick gives no scale, so the ends of the last row serve if there is room for them.
        const std::vector<Tick> ends{ticks.marks.front(), ticks.marks.back()};
        ticks.marks = fit(ends) ? ends : std::vector{ticks.marks[ticks.marks.size() / 2]};
        return ticks;
      }
      ticks.marks = std::move(marks);
      if (fit(ticks.marks)) return ticks;
    }
  }
}

std::string number_label(double value, int digits) {
  if (!std::isfinite(value)) return "not finite";
  if (std::abs(value) < 1e-290) return "0";
  const int exponent = shared_exponent(std::abs(value));
  const double rest = value / std::pow(10.0, exponent);
  std::string label =
      fixed_label(rest, std::max(1, digits - 1 - decade_of(std::abs(rest))), std::abs(rest) >= 1e4);
  label.erase(label.find_last_not_of('0') + 1);
  if (label.back() == '.') label.pop_back();
  return exponent == 0 ? label : label + "×" + power_label(exponent);
}

std::string power_label(int exponent) {
  constexpr std::array raised{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string label = "10";
  for (const char letter : std::to_string(exponent))
    label += letter == '-' ? "⁻" : raised.at(letter - '0');
  return label;
}

}  // namespace lytikos::io
