#pragma once

#include <functional>
#include <vector>

#include <lytikos/core/scalar.hpp>
#include <lytikos/io/npy_header.hpp>
#include <lytikos/io/output_file.hpp>

namespace lytikos::io {

/// Puts a box of the array in the file. The element that lies (i, j, ...) from its corner is
/// from[i strides[0] + j strides[1] + ...], in host memory. It is not collective, and never throws.
using WriteBox =
    std::function<void(const Box& box, const void* from, const std::vector<Index>& strides)>;

/// Writes an .npy file, or a Matrix Market array of one or two axes if the path ends in .mtx. Each
/// rank's `fill` writes the boxes that it owns. Collective.
void write_array(const OutputFile& file, const NpyHeader& header,
                 const std::function<void(const WriteBox&)>& fill);

/// Writing is fastest in the order that the array has in memory.
template <class Scalar>
NpyHeader npy_header_of(std::vector<Index> shape, bool fortran_order) {
  return {is_complex<Scalar> ? 'c' : 'f', sizeof(Scalar), false, fortran_order, std::move(shape)};
}

}  // namespace lytikos::io
