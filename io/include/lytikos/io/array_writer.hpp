#pragma once

#include <functional>
#include <vector>

#include <lytikos/core/scalar.hpp>
#include <lytikos/io/npy_header.hpp>
#include <lytikos/io/output_file.hpp>

namespace lytikos::io {

/// A function that writes one box of an array to its file. The element at the offset (i, j, …) from
/// the box's corner is `from[i * strides[0] + j * strides[1] + ...]`, in host memory.
///
/// The function is not collective and does not throw. `write_array` reports a failed write when it
/// ends.
using WriteBox =
    std::function<void(const Box& box, const void* from, const std::vector<Index>& strides)>;

/// Writes a distributed array with the type and shape in `header`. The file is a Matrix Market
/// array, of one or two axes, if its path ends in `.mtx`, and an `.npy` file otherwise. Each rank's
/// `fill` is called once, and must write the boxes that the rank owns.
///
/// Throws `InvalidArgument` if the file cannot be written. The call is collective.
void write_array(const OutputFile& file, const NpyHeader& header,
                 const std::function<void(const WriteBox&)>& fill);

/// Returns the `.npy` header for an array of `Scalar` with the given `shape`. With `fortran_order`
/// the first axis varies fastest in the file. Writing is fastest if that order matches the array's
/// order in memory.
template <class Scalar>
NpyHeader npy_header_of(std::vector<Index> shape, bool fortran_order) {
  return {is_complex<Scalar> ? 'c' : 'f', sizeof(Scalar), false, fortran_order, std::move(shape)};
}

}  // namespace lytikos::io
