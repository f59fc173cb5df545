// The declaration of an option, from which come its parsing and its line of help.
#pragma once

#include <string>
#include <vector>

#include <lytikos/core/setting.hpp>

namespace lytikos::drivers {

/// One --name=value that a subcommand takes.
struct Option {
  enum class Role {
    plain,
    repeated,  ///< each use adds a value
    input,     ///< a file that is read
    output     ///< a file that is written, and that no other option may name
  };

  std::string name;
  /// What --help shows after the equals sign, such as "FILE". A switch has none.
  std::string shape;
  /// The value if the user gives none; may be empty.
  std::string otherwise;
  std::string help;
  Role role = Role::plain;

  std::string spelling() const { return "--" + name + (shape.empty() ? "" : "=" + shape); }
};

inline Option input_file(const std::string& name, const std::string& help,
                         const std::string& otherwise = "") {
  return {name, "FILE", otherwise, help, Option::Role::input};
}

inline Option output_file(const std::string& name, const std::string& help,
                          const std::string& otherwise = "") {
  return {name, "FILE", otherwise, help, Option::Role::output};
}

inline Option option_for(const Setting& setting, const std::string& shape,
                         const std::string& otherwise = "") {
  return {setting.name, shape, otherwise, setting.help};
}

template <class Value>
Option option_for(const ChoiceSetting<Value>& setting, bool has_default = true) {
  std::string words;
  for (const auto& choice : setting.choices) words += (words.empty() ? "" : "|") + choice.first;
  return option_for(setting, words, has_default ? setting.choices.front().first : "");
}

/// The lines that --help shows for them.
std::string describe(const std::vector<Option>& options);

/// "; did you mean PREFIXname?" if one of `names` is a slip or two away from `word`, or else
/// nothing.
std::string suggestion(const std::string& word, const std::vector<std::string>& names,
                       const std::string& prefix = "");

}  // namespace lytikos::drivers
