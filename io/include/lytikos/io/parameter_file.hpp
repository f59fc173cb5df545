#pragma once

#include <map>
#include <string>
#include <vector>

#include <lytikos/io/text_file.hpp>

namespace lytikos::io {

/// An array is spelt with commas between its members.
struct ParameterValue {
  /// For a name or a path.
  std::string written;
  /// For a number or a word. YAML's 1e3 is 1000 here, and its Yes is true.
  std::string meant;
};

/// A Teuchos list.
struct ParameterTree {
  /// Lists may lie this deep within each other.
  static constexpr int deepest = 64;

  std::string name;
  std::map<std::string, ParameterValue> values = {};
  std::vector<ParameterTree> lists = {};
};

/// From XML or YAML, as the file's extension says.
ParameterTree parse_parameter_tree(const TextFile& file);

/// The values of a file that holds no list within the list.
std::map<std::string, ParameterValue> parse_parameters(const TextFile& file);

}  // namespace lytikos::io
