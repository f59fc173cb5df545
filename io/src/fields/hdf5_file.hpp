#pragma once

#include <array>

#include <lytikos/io/field_file.hpp>

namespace lytikos::io {

constexpr bool has_hdf5 = LYTIKOS_HAS_HDF5;

inline std::string hdf5_group(Index solve) { return "solve_" + std::to_string(solve); }
constexpr std::array hdf5_parts{"real", "imag"};

/// Each solve's group has a dataset for each part. Their shape is (nz, ny, nx), since viewers take
/// the last axis for x. Collective. It exists only with has_hdf5.
void write_hdf5_fields(const OutputFile& file, const FieldLayout& layout,
                       const std::function<void(const FieldSink&)>& produce);

}  // namespace lytikos::io
