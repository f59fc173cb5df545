// A setting is declared once, for the command line and its help, for reports and machine files,
// and for Teuchos' parameter lists.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace lytikos {

struct Setting {
  /// As the command line spells it, without the dashes in front.
  std::string name;
  /// As a ParameterList does; empty if none has it.
  std::string parameter;
  std::string help;
};

/// The words for the values of a setting.
template <class Value>
using Choices = std::vector<std::pair<std::string, Value>>;

template <class Value>
struct ChoiceSetting : Setting {
  /// The first is the default.
  Choices<Value> choices;

  std::string word_for(const Value& value) const {
    for (const auto& choice : choices) {
      if (choice.second == value) return choice.first;
    }
    return {};
  }
};

/// `setting`, with auto as its default.
template <class Value>
ChoiceSetting<std::optional<Value>> or_auto(const ChoiceSetting<Value>& setting,
                                            const std::string& help) {
  ChoiceSetting<std::optional<Value>> wider{{setting.name, setting.parameter, help},
                                            {{"auto", std::nullopt}}};
  wider.choices.insert(wider.choices.end(), setting.choices.begin(), setting.choices.end());
  return wider;
}

}  // namespace lytikos
