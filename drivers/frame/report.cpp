#include "drivers/frame/report.hpp"

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <sstream>

#include <nlohmann/json.hpp>

namespace lytikos::drivers {
namespace {

/// Breaks the lines that are too long for a terminal after their commas.
std::string wrapped(const std::string& text, std::size_t indent) {
  constexpr std::size_t columns = 100;
  std::istringstream lines(text);
  std::string result;
  for (std::string line; std::getline(lines, line); result += line + '\n') {
    while (line.size() > columns) {
      const std::size_t comma = line.rfind(", ", columns - 1);
      if (comma == std::string::npos || comma < indent) break;
      result += line.substr(0, comma + 1) + '\n';
      line.replace(0, comma + 2, indent, ' ');
    }
  }
  return result;
}

}  // namespace

struct Report::ToJson {
  using Json = nlohmann::ordered_json;

  template <class Plain>
  Json operator()(const Plain& value) const {
    return value;
  }
  Json operator()(const Bytes& bytes) const { return static_cast<Index>(bytes.count); }
  Json operator()(const Nested& nested) const { return (*this)(nested.one.front()); }
  Json operator()(const std::vector<Report>& reports) const {
    Json list = Json::array();
    for (const Report& report : reports) list.push_back((*this)(report));
    return list;
  }
  Json operator()(const Report& report) const {
    Json object = Json::object();
    for (std::size_t i = 0; i < report.keys_.size(); ++i) {
      object[report.keys_[i]] = std::visit(*this, report.values_[i]);
    }
    return object;
  }
};

struct Report::ToText {
  std::ostream& out;
  /// What goes between the members of a list of reports.
  std::string new_row;

  static std::string label(std::string key) {
    std::replace(key.begin(), key.end(), '_', ' ');
    return key;
  }

  template <class Plain>
  void operator()(const Plain& value) const {
    out << value;
  }
  void operator()(bool value) const { out << (value ? "yes" : "no"); }
  void operator()(const Bytes& bytes) const { out << format_bytes(bytes.count); }
  void operator()(const Nested& nested) const { (*this)(nested.one); }
  template <class Member>
  void operator()(const std::vector<Member>& members) const {
    for (std::size_t i = 0; i < members.size(); ++i) {
      if (i > 0) out << (std::is_same_v<Member, Report> ? new_row : ", ");
      (*this)(members[i]);
    }
  }
  void operator()(const Report& report) const {
    for (std::size_t i = 0; i < report.keys_.size(); ++i) {
      out << (i > 0 ? ", " : "") << label(report.keys_[i]) << ' ';
      std::visit(*this, report.values_[i]);
    }
  }
};

Report& Report::append(const std::string& key, Value value) {
  keys_.push_back(key);
  values_.push_back(std::move(value));
  return *this;
}

Report& Report::add_all(const Report& other) {
  for (std::size_t i = 0; i < other.keys_.size(); ++i) append(other.keys_[i], other.values_[i]);
  return *this;
}

std::string Report::json() const {
  return ToJson()(*this).dump(-1, ' ', false, ToJson::Json::error_handler_t::replace);
}

std::string Report::table() const {
  std::size_t width = 0;
  for (const std::string& key : keys_) width = std::max(width, key.size() + 2);
  std::ostringstream out;
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    out << std::left << std::setw(static_cast<int>(width)) << ToText::label(keys_[i]);
    std::visit(ToText{out, "\n" + std::string(width, ' ')}, values_[i]);
    out << '\n';
  }
  return wrapped(out.str(), width + 2);
}

void Report::print(const Communicator& world, const Options& options) const {
  if (world.rank() == 0) std::cout << (options.flag("json") ? json() + "\n" : table());
}

}  // namespace lytikos::drivers
