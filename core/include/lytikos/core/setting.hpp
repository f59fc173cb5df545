// Describes a setting for the command line and its help, for reports and machine files, and for
// Teuchos parameter lists.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace lytikos {

/// The names and the help text of one setting.
struct Setting {
  /// The setting's name on the command line, without the leading dashes.
  std::string name;
  /// The setting's name in a `Teuchos::ParameterList`. It is empty if no list has the setting.
  std::string parameter;
  /// A one-line description for the user.
  std::string help;
};

/// The choices of a setting, as pairs of a name and the value that it selects.
template <class Value>
using Choices = std::vector<std::pair<std::string, Value>>;

/// A setting that takes one of a fixed list of named values.
template <class Value>
struct ChoiceSetting : Setting {
  /// The allowed values with their names. The first is the default.
  Choices<Value> choices;

  /// Returns the name of the choice `value`, or an empty string if it is not one of the choices.
  std::string word_for(const Value& value) const {
    for (const auto& choice : choices) {
      if (choice.second == value) return choice.first;
    }
    return {};
  }
};

/// Returns a copy of `setting` with the help text `help` and a new default choice "auto", whose
/// value is `std::nullopt`.
template <class Value>
ChoiceSetting<std::optional<Value>> or_auto(const ChoiceSetting<Value>& setting,
                                            const std::string& help) {
  ChoiceSetting<std::optional<Value>> wider{{setting.name, setting.parameter, help},
                                            {{"auto", std::nullopt}}};
  wider.choices.insert(wider.choices.end(), setting.choices.begin(), setting.choices.end());
  return wider;
}

}  // namespace lytikos
