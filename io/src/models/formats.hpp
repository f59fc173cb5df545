#pragma once

#include <lytikos/io/model_file.hpp>
#include <lytikos/io/npy_header.hpp>

namespace lytikos::io {

/// The header that a file of raw floats lacks. It refuses a size or a byte order that does not fit.
/// Collective.
NpyHeader raw_header(const Communicator& comm, const std::string& path, const StatedLayout& stated);

/// A warning, if the floats make far more sense in the other order of axes.
std::string doubt_of_order(const std::string& path, const NpyHeader& header);

constexpr bool has_segy = LYTIKOS_HAS_SEGY;

/// It exists only with has_segy. Collective.
std::unique_ptr<ModelFile> open_segy(const Communicator& comm, const std::string& path,
                                     const std::vector<Index>& shape);

}  // namespace lytikos::io
