#pragma once

#include <fstream>
#include <string>

namespace lytikos::io {

/// Opens `path` as bytes, or throws InvalidArgument with the reason, on this rank alone.
void open_input(std::ifstream& file, const std::string& path);

}  // namespace lytikos::io
