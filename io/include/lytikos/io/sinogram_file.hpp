#pragma once

#include <lytikos/sparse/tomography.hpp>

namespace lytikos::io {

/// Reads a sinogram onto every rank. `fields` is a complex `.npy` file of the shape (views,
/// columns) or (views, rows, columns). `angles` is an `.npy` file of the shape (views) or (views,
/// 2), or a table of `angle` and if wanted `tilt`. Throws `InvalidArgument` for any other file. The
/// call is collective.
Sinogram read_sinogram(const Communicator& comm, const std::string& fields,
                       const std::string& angles, Warnings& warnings);

}  // namespace lytikos::io
