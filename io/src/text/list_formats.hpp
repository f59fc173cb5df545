// The two ways in which a Teuchos list is written. A fault throws an exception without the path.
#pragma once

#include <lytikos/io/parameter_file.hpp>

namespace lytikos::io {

ParameterTree parse_xml_list(const std::string& text);
ParameterTree parse_yaml_list(const std::string& text);

void add_parameter(ParameterTree& list, const std::string& name, const ParameterValue& value);
[[noreturn]] void refuse_nesting();

}  // namespace lytikos::io
