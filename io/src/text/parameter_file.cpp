#include "io/src/text/list_formats.hpp"

namespace lytikos::io {

void add_parameter(ParameterTree& list, const std::string& name, const ParameterValue& value) {
  require(list.values.emplace(name, value).second, "'" + name + "' is given twice");
}

void refuse_nesting() {
  throw InvalidArgument("lists may be nested " + std::to_string(ParameterTree::deepest) +
                        " deep at most");
}

ParameterTree parse_parameter_tree(const TextFile& file) {
  std::string text;
  for (const std::string& line : file.lines()) text.append(line).append("\n");
  try {
    return extension_of(file.path()) == ".xml" ? parse_xml_list(text) : parse_yaml_list(text);
  } catch (const InvalidArgument& error) {
    throw InvalidArgument(file.path() + ": " + error.what());
  }
}

std::map<std::string, ParameterValue> parse_parameters(const TextFile& file) {
  ParameterTree tree = parse_parameter_tree(file);
  if (!tree.lists.empty()) {
    throw InvalidArgument(file.path() + ": '" + tree.lists.front().name +
                          "' has no value, or is a list within the list");
  }
  return std::move(tree.values);
}

}  // namespace lytikos::io
