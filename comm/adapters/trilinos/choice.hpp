#pragma once

#include <Teuchos_StandardParameterEntryValidators.hpp>

#include <lytikos/core/setting.hpp>

namespace lytikos::trilinos {

template <class Value>
void declare(Teuchos::ParameterList& list, const Setting& setting, const Value& otherwise) {
  list.set(setting.parameter, otherwise, setting.help);
}

template <class Value>
void declare(Teuchos::ParameterList& list, const ChoiceSetting<Value>& setting) {
  Teuchos::Array<std::string> words;
  Teuchos::Array<Value> values;
  for (const auto& [word, value] : setting.choices) {
    words.push_back(word);
    values.push_back(value);
  }
  Teuchos::setStringToIntegralParameter<Value>(setting.parameter, words.front(), setting.help,
                                               words(), values(), &list);
}

template <class Value>
Value chosen(const Teuchos::ParameterList& list, const ChoiceSetting<Value>& setting) {
  return Teuchos::getIntegralValue<Value>(list, setting.parameter);
}

}  // namespace lytikos::trilinos
