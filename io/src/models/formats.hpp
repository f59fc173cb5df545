#pragma once

#include <istream>

#include <lytikos/io/model_file.hpp>
#include <lytikos/io/npy_header.hpp>

namespace lytikos::io {

/// The header that a file of raw floats lacks. It refuses a size or a byte order that does not fit.
/// Messages call the file `path`.
NpyHeader raw_header(std::istream& file, const std::string& path, const StatedLayout& stated);

/// A warning, if the floats make far more sense in the other order of axes.
std::string warning_of_order(std::istream& file, const std::string& path, const NpyHeader& header);

/// Collective.
std::unique_ptr<ModelFile> open_segy(const Communicator& comm, const std::string& path,
                                     const StatedLayout& stated);

}  // namespace lytikos::io
