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
  for (const auto& choice : setting.choices) words.push_back(choice.first);
  Teuchos::setStringToIntegralParameter<int>(setting.parameter, words.front(), setting.help,
                                             words(), &list);
}

template <class Value>
Value chosen(const Teuchos::ParameterList& list, const ChoiceSetting<Value>& setting) {
  return setting.choices[Teuchos::getIntegralValue<int>(list, setting.parameter)].second;
}

}  // namespace lytikos::trilinos
