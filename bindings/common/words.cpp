#include "bindings/common/words.hpp"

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

Words words_in(const char* text) {
  Words words;
  std::istringstream list(text == nullptr ? "" : text);
  for (std::string word; list >> word;) {
    const std::size_t equals = word.find('=');
    require(equals != std::string::npos,
            "expected options as name=value, and found '" + word + "'");
    const std::string name = with_underscores(word.substr(0, equals));
    require(words.emplace(name, word.substr(equals + 1)).second, name + " is given twice");
  }
  return words;
}

WordReader::WordReader(const Communicator& comm, Words words) : words_(std::move(words)) {
  std::string all;
  for (const auto& [name, value] : words_) all.append(name).append("=").append(value).append(" ");
  comm.require_same("the options", std::hash<std::string>()(all) >> 12);
}

std::optional<std::string> WordReader::text(const std::string& name) {
  const auto found = words_.find(*asked_.insert(with_underscores(name)).first);
  if (found == words_.end()) return {};
  return found->second;
}

std::optional<double> WordReader::real(const std::string& name, double least) {
  const std::optional<std::string> word = text(name);
  if (!word) return {};
  const std::optional<double> number = number_in(*word);
  if (!number || *number < least)
    refuse(name, least > 0 ? "a positive number" : "a number from zero on");
  return number;
}

std::optional<Index> WordReader::integer(const std::string& name, Index least, Index most) {
  const std::optional<std::string> word = text(name);
  if (!word) return {};
  const double number = number_in(*word).value_or(NAN);
  if (number != std::floor(number) || number < least || number > most)
    refuse(name, "a whole number from " + std::to_string(least) + " to " + std::to_string(most));
  return static_cast<Index>(number);
}

bool WordReader::flag(const std::string& name) {
  return choice(ChoiceSetting<bool>{{name, "", ""}, {{"off", false}, {"on", true}}});
}

void WordReader::refuse(const std::string& name, const std::string& expected) const {
  const std::string spelling = with_underscores(name);
  throw InvalidArgument(spelling + "=" + words_.at(spelling) + ": expected " + expected);
}

void WordReader::finish() const {
  std::string known;
  for (const std::string& name : asked_) known.append(known.empty() ? "" : ", ").append(name);
  const auto unknown = std::find_if(words_.begin(), words_.end(),
                                    [&](const auto& word) { return !asked_.count(word.first); });
  if (unknown != words_.end())
    throw InvalidArgument("unknown option '" + unknown->first + "'; the options are " + known);
}

}  // namespace lytikos::bindings
