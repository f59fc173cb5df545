// Options by name, as Python's keywords and C's "name=value" give them.
#pragma once

#include <map>
#include <set>

#include <lytikos/comm/communicator.hpp>
#include <lytikos/core/setting.hpp>

namespace lytikos::bindings {

using OptionTexts = std::map<std::string, std::string>;

/// From "method=direct tolerance=1e-8". Null has none. It throws on this rank alone.
OptionTexts options_in(const char* text);

/// Names are those of the command line, with underscores for its hyphens. Every rank has the same
/// texts, and so throws alike.
class OptionReader {
 public:
  /// Collective.
  OptionReader(const Communicator& comm, OptionTexts texts);

  std::optional<std::string> text(const std::string& name);
  std::optional<double> real(const std::string& name, double least);
  std::optional<Index> integer(const std::string& name, Index least, Index most = INT32_MAX);
  bool flag(const std::string& name);

  template <class Value>
  Value choice(const ChoiceSetting<Value>& setting, const Value& otherwise) {
    const std::optional<std::string> word = text(setting.name);
    std::string known;
    for (const auto& [each, value] : setting.choices) {
      if (word == each) return value;
      known.append(known.empty() ? "" : ", ").append(each);
    }
    if (word) refuse(setting.name, "one of " + known);
    return otherwise;
  }
  template <class Value>
  Value choice(const ChoiceSetting<Value>& setting) {
    return choice(setting, setting.choices.front().second);
  }

  [[noreturn]] void refuse(const std::string& name, const std::string& expected) const;
  /// Refuses any word that has not been asked for.
  void finish() const;

 private:
  OptionTexts texts_;
  std::set<std::string> asked_;
};

}  // namespace lytikos::bindings
