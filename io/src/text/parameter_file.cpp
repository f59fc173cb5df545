#include <algorithm>
#include <limits>
#include <sstream>

#include <Teuchos_StringInputSource.hpp>
#include <Teuchos_XMLObject.hpp>
#include <Teuchos_YamlParameterListCoreHelpers.hpp>

#include <lytikos/core/error.hpp>
#include <lytikos/io/parameter_file.hpp>

#include "io/src/text/numbers.hpp"

namespace lytikos::io {
namespace {

using Parameters = std::map<std::string, std::string>;

void add_parameter(Parameters& parameters, const std::string& name, std::string value) {
  if (!value.empty() && value.front() == '{' && value.back() == '}') {
    value = value.substr(1, value.size() - 2);
  }
  require(parameters.emplace(name, value).second, "'" + name + "' is given twice");
}

/// Takes the values as they are written, since a ParameterList would read the int "1e5" as 1.
ParameterTree from_xml(const Teuchos::XMLObject& list) {
  require(!list.isEmpty() && list.getTag() == "ParameterList", "expected a <ParameterList>");
  ParameterTree tree{list.hasAttribute("name") ? list.getAttribute("name") : "", {}, {}};
  for (int i = 0; i < list.numChildren(); ++i) {
    const Teuchos::XMLObject& entry = list.getChild(i);
    if (entry.getTag() == "Validators" && entry.numChildren() == 0) continue;
    if (entry.getTag() == "ParameterList") {
      tree.lists.push_back(from_xml(entry));
      continue;
    }
    require(
        entry.getTag() == "Parameter" && entry.hasAttribute("name") && entry.hasAttribute("value"),
        "expected <Parameter name=... value=.../>, and found this <" + entry.getTag() + ">");
    add_parameter(tree.values, entry.getAttribute("name"), entry.getAttribute("value"));
  }
  return tree;
}

std::string joined(const std::vector<std::string>& lines, const std::string& indent = "") {
  std::string text;
  for (const std::string& line : lines) text.append(indent).append(line).append("\n");
  return text;
}

/// Teuchos wants the entries indented under a name, which a plain list of them lacks.
std::string as_named_list(std::vector<std::string> lines) {
  for (std::string& line : lines) {
    const std::size_t first = line.find_first_not_of(" \t");
    const bool marker = line.rfind("%YAML", 0) == 0 || line == "---" || line == "...";
    if (first == std::string::npos || line[first] == '#' || marker) line.clear();
  }
  const auto head = std::find_if(lines.begin(), lines.end(),
                                 [](const std::string& line) { return !line.empty(); });
  require(head != lines.end(), "there is no parameter in it");
  const std::string first_entry = split(*head, '#').front();
  return first_entry.back() == ':' ? joined(lines) : "list:\n" + joined(lines, "  ");
}

ParameterTree from_list(const std::string& name, const Teuchos::ParameterList& list) {
  ParameterTree tree{name, {}, {}};
  for (const auto& item : list) {
    if (item.second.isList()) {
      tree.lists.push_back(from_list(item.first, list.sublist(item.first)));
      continue;
    }
    std::ostringstream value;
    value.precision(std::numeric_limits<double>::max_digits10);
    value << std::boolalpha << item.second.getAny(false);
    add_parameter(tree.values, item.first, value.str());
  }
  return tree;
}

/// Teuchos puts its own source file, a count and a C++ condition before the cause.
std::string cause_in(const std::string& message) {
  const std::size_t condition = message.rfind("Throw test that evaluated to true");
  const std::size_t begin = condition == std::string::npos ? 0 : message.find('\n', condition);
  std::string cause;
  for (const std::string& word : words_of(message.substr(std::min(begin, message.size())))) {
    cause.append(" ").append(word);
  }
  return cause;
}

}  // namespace

ParameterTree parse_parameter_tree(const TextFile& file) {
  const std::string& path = file.path();
  try {
    if (extension_of(path) == ".xml") {
      return from_xml(Teuchos::StringInputSource(joined(file.lines())).getObject());
    }
    const auto list = Teuchos::getParametersFromYamlString(as_named_list(file.lines()));
    return from_list(list->name(), *list);
  } catch (const std::exception& error) {
    throw InvalidArgument(path + ":" + cause_in(error.what()));
  }
}

Parameters parse_parameters(const TextFile& file) {
  ParameterTree tree = parse_parameter_tree(file);
  if (!tree.lists.empty()) {
    throw InvalidArgument(file.path() + ": '" + tree.lists.front().name +
                          "' has no value, or is a list within the list");
  }
  return std::move(tree.values);
}

}  // namespace lytikos::io
