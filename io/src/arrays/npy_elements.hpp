#pragma once

#include <lytikos/io/npy_header.hpp>

namespace lytikos::io {

/// Sets `values` to the elements in `bytes`, which it may spoil. A complex element gives two
/// values.
void widen_elements(const NpyHeader& header, std::vector<char>& bytes, std::vector<double>& values);

}  // namespace lytikos::io
