#pragma once

#include <map>
#include <string>
#include <vector>

#include <lytikos/io/text_file.hpp>

namespace lytikos::io {

/// The value of one parameter, as text. An array has commas between its members.
struct ParameterValue {
  /// The text as the file has it. Use it for a name or a path.
  std::string written;
  /// The text after YAML's conversions, which turn `1e3` into `1000` and `Yes` into `true`. Use it
  /// for a number or a keyword.
  std::string meant;
};

/// The contents of a Teuchos parameter list.
struct ParameterTree {
  /// The greatest depth to which lists may be nested.
  static constexpr int deepest = 64;

  std::string name;
  /// The list's own parameters, by name.
  std::map<std::string, ParameterValue> values = {};
  /// The sublists.
  std::vector<ParameterTree> lists = {};
};

/// Parses a parameter list, as XML if the file's extension is `.xml` and as YAML otherwise. Throws
/// `InvalidArgument` if the text is malformed, repeats a parameter, or is nested too deeply.
ParameterTree parse_parameter_tree(const TextFile& file);

/// Parses a flat parameter list in XML or YAML, and returns its values by name. Throws
/// `InvalidArgument` if the text is malformed or has a sublist.
std::map<std::string, ParameterValue> parse_parameters(const TextFile& file);

}  // namespace lytikos::io
