#pragma once

#include <map>
#include <string>
#include <vector>

#include <lytikos/io/text_file.hpp>

namespace lytikos::io {

/// A Teuchos list. A value is spelled as on the command line, an array with commas.
struct ParameterTree {
  std::string name;
  std::map<std::string, std::string> values;
  std::vector<ParameterTree> lists;
};

/// From XML or YAML, as the file's extension says.
ParameterTree parse_parameter_tree(const TextFile& file);

/// The values of a file that holds no list within the list.
std::map<std::string, std::string> parse_parameters(const TextFile& file);

}  // namespace lytikos::io
