#pragma once

#include <string>
#include <utility>
#include <vector>

#include <Teuchos_StandardParameterEntryValidators.hpp>

namespace lytikos::trilinos {

/// Adds a parameter whose words stand for values. The first is the default.
template <class Value>
void add_choice(Teuchos::ParameterList& list, const std::string& name,
                const std::string& description,
                const std::vector<std::pair<std::string, Value>>& choices) {
  Teuchos::Array<std::string> words;
  Teuchos::Array<Value> values;
  for (const auto& [word, value] : choices) {
    words.push_back(word);
    values.push_back(value);
  }
  Teuchos::setStringToIntegralParameter<Value>(name, words.front(), description, words(), values(),
                                               &list);
}

}  // namespace lytikos::trilinos
