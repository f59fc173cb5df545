#pragma once

#include <fstream>
#include <string>

#include <lytikos/comm/communicator.hpp>

#include "drivers/files/text_file.hpp"

namespace lytikos::drivers {

/// Opens `path` as bytes, or throws InvalidArgument with the reason, on this rank alone.
void open_input(std::ifstream& file, const std::string& path);

/// Rank 0 reads it and every rank holds it, so that all parse it alike. Collective.
TextFile read_text_file(const Communicator& comm, const std::string& path);

}  // namespace lytikos::drivers
