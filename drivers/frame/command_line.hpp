#pragma once

#include <map>

#include "drivers/frame/option.hpp"

namespace lytikos::drivers {

/// The values of each option that was given, in order. A switch alone stands for "true". Throws
/// InvalidArgument.
std::map<std::string, std::vector<std::string>> parse_command_line(
    const std::vector<Option>& known, const std::vector<std::string>& arguments);

}  // namespace lytikos::drivers
