#include <cmath>
#include <string>

#include <lytikos/core/yaml.hpp>

#include "io/internal/numbers.hpp"
#include "io/src/text/list_formats.hpp"

namespace lytikos::io {
namespace {

/// Returns what Teuchos takes a value to mean. There a # starts a comment even without a blank
/// before it.
std::string meaning_of(const YamlScalar& scalar) {
  std::string text = scalar.quoted ? without_braces(scalar.text)
                                   : trimmed(scalar.text.substr(0, scalar.text.find('#')));
  const std::string word = lower_case(text);
  if (word == "true" || word == "yes") return "true";
  if (word == "false" || word == "no") return "false";
  const double number = to_real(text).value_or(0.5);
  const bool whole = !scalar.quoted && number == std::floor(number) && std::abs(number) < 0x1p53;
  return whole ? std::to_string(static_cast<Index>(number)) : text;
}

ParameterValue parameter_of(const YamlEntry& entry) {
  ParameterValue value;
  for (const YamlScalar& member : entry.values) {
    const char* const comma = value.written.empty() ? "" : ",";
    value.written.append(comma).append(member.text);
    value.meant.append(comma).append(meaning_of(member));
  }
  return value;
}

ParameterTree parameter_tree_of(const YamlEntry& list) {
  ParameterTree tree{list.name};
  for (const YamlEntry& entry : list.entries) {
    if (entry.is_list) tree.lists.push_back(parameter_tree_of(entry));
    else add_parameter(tree, entry.name, parameter_of(entry));
  }
  return tree;
}

}  // namespace

ParameterTree parse_yaml_list(const std::string& text) {
  return parameter_tree_of(parse_yaml(text));
}

}  // namespace lytikos::io
