#include <array>
#include <sstream>
#include <string_view>

#include <lytikos/core/error.hpp>
#include <lytikos/core/message.hpp>
#include <lytikos/core/status.hpp>

namespace lytikos {
namespace {

constexpr std::string_view before_setting = "the setting `";

}  // namespace

const char* to_string(Status status) {
  switch (status) {
  case Status::ok: return "ok";
  case Status::singular: return "singular";
  case Status::not_positive_definite: return "not-positive-definite";
  case Status::not_finite: return "not-finite";
  case Status::breakdown: return "breakdown";
  case Status::not_converged: return "not-converged";
  case Status::inaccurate: return "inaccurate";
  }
  return "unknown";
}

std::string format_bytes(double bytes) {
  constexpr std::array units{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  std::ostringstream text;
  text.precision(4);
  text << bytes << ' ' << units[unit];
  return text.str();
}

std::string two_digits(double figure) {
  std::ostringstream text;
  text.precision(2);
  text << figure;
  return text.str();
}

std::string the_setting(const std::string& assignments) {
  return sentence(before_setting, assignments, '`');
}

std::string spell_settings(const std::string& message, const Spelling& spelling) {
  const std::size_t start = message.find(before_setting);
  if (start == std::string::npos) return message;
  const std::size_t first = start + before_setting.size(), end = message.find('`', first);
  if (end == std::string::npos) return message;
  std::istringstream assignments(message.substr(first, end - first));
  std::string spelt;
  for (std::string assignment; assignments >> assignment;) {
    const std::size_t equals = assignment.find('=');
    const std::string value = equals == std::string::npos ? "" : assignment.substr(equals + 1);
    spelt.append(spelt.empty() ? "" : " ").append(spelling(assignment.substr(0, equals), value));
  }
  return message.substr(0, start) + spelt + spell_settings(message.substr(end + 1), spelling);
}

}  // namespace lytikos
