#include "bindings/common/option_reader.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace lytikos::bindings {
namespace {

std::string with_underscores(std::string name) {
  std::replace(name.begin(), name.end(), '-', '_');
  return name;
}

std::optional<double> number_in(const std::string& word) {
  std::istringstream text(word);
  text.imbue(std::locale::classic());
  double number = 0;
  if (!(text >> number) || !text.eof()) return {};
  return number;
}

}  // namespace

OptionTexts options_in(const char* text) {
  OptionTexts texts;
  std::istringstream list(text == nullptr ? "" : text);
  for (std::string word; list >> word;) {
    const std::size_t equals = word.find('=');
    require(equals != std::string::npos,
            "expected options as name=value, and found '" + word + "'");
    const std::string name = with_underscores(word.substr(0, equals));
    require(texts.emplace(name, word.substr(equals + 1)).second, name + " is given twice");
  }
  return texts;
}

OptionReader::OptionReader(const Communicator& comm, OptionTexts texts) : texts_(std::move(texts)) {
  std::string all;
  for (const auto& [name, value] : texts_) all.append(name).append("=").append(value).append(" ");
  comm.require_same("the options", std::hash<std::string>()(all) >> 12);
}

std::optional<std::string> OptionReader::text(const std::string& name) {
  const auto found = texts_.find(*asked_.insert(with_underscores(name)).first);
  if (found == texts_.end()) return {};
  return found->second;
}

std::optional<double> OptionReader::real(const std::string& name, double least) {
  const std::optional<std::string> word = text(name);
  if (!word) return {};
  const std::optional<double> number = number_in(*word);
  if (!number || *number < least)
    refuse(name, least > 0 ? "a positive number" : "a number from zero on");
  return number;
}

std::optional<Index> OptionReader::integer(const std::string& name, Index least, Index most) {
  const std::optional<std::string> word = text(name);
  if (!word) return {};
  const double number = number_in(*word).value_or(NAN);
  if (number != std::floor(number) || number < least || number > most)
    refuse(name, "a whole number from " + std::to_string(least) + " to " + std::to_string(most));
  return static_cast<Index>(number);
}

bool OptionReader::flag(const std::string& name) {
  return choice(ChoiceSetting<bool>{{name, "", ""}, {{"off", false}, {"on", true}}});
}

void OptionReader::refuse(const std::string& name, const std::string& expected) const {
  const std::string spelling = with_underscores(name);
  throw InvalidArgument(spelling + "=" + texts_.at(spelling) + ": expected " + expected);
}

void OptionReader::finish() const {
  std::string known;
  for (const std::string& name : asked_) known.append(known.empty() ? "" : ", ").append(name);
  const auto unknown = std::find_if(texts_.begin(), texts_.end(),
                                    [&](const auto& word) { return !asked_.count(word.first); });
  if (unknown != texts_.end())
    throw InvalidArgument("unknown option '" + unknown->first + "'; the options are " + known);
}

}  // namespace lytikos::bindings
