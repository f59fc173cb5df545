// NumPy's .npy format: a header that is a Python dictionary, and then the elements.
#pragma once

#include <functional>
#include <istream>
#include <string>
#include <vector>

#include <lytikos/core/index.hpp>

namespace lytikos::io {

/// A rectangular part of an array: one range of indices for each axis, in NumPy's order of axes.
using Box = std::vector<Range>;

/// The element type, storage order and shape of an `.npy` file.
struct NpyHeader {
  /// NumPy's letter for the element type: `b` for bool, `i` for integer, `u` for unsigned, `f` for
  /// float or `c` for complex.
  char kind = 'f';
  /// The size of one element in bytes. A complex element includes both parts.
  Index element_bytes = 8;
  /// Whether the file's byte order differs from this machine's.
  bool swapped = false;
  /// Whether the first axis varies fastest. Otherwise the last one does.
  bool fortran_order = false;
  std::vector<Index> shape;

  /// Returns the shape as Python prints it, such as "(3, 4)".
  std::string shape_text() const;
  /// Returns the size of all elements in bytes. It is a `double`, so that no shape can overflow it.
  double data_bytes() const;

  /// A sequence of elements that are adjacent in the file and evenly spaced in memory.
  struct Run {
    /// The index of the first element in the file.
    Index first;
    /// The number of elements.
    Index count;
    /// The offset of the first element in memory, in elements from the box's corner.
    Index place;
    /// The distance between consecutive elements in memory, in elements.
    Index step;
  };
  /// Splits `box` into the longest possible runs, and calls `visit` for each. `strides` gives, for
  /// each axis, the distance in elements between neighbours in memory.
  void for_each_run(const Box& box, const std::vector<Index>& strides,
                    const std::function<void(const Run&)>& visit) const;
};

/// Reads and returns the preamble of an `.npy` file: all bytes before the first element. Throws
/// `InvalidArgument` if the stream is not an `.npy` file of a known version, or ends too soon.
std::string read_npy_preamble(std::istream& file);

/// Parses the result of `read_npy_preamble`. Throws `InvalidArgument` if the header is malformed,
/// or its element type is not a supported number.
NpyHeader parse_npy_preamble(const std::string& preamble);

/// Returns the preamble for `header`, always in this machine's byte order. It is padded to at least
/// `least_bytes` bytes, so that it can overwrite a longer preamble.
std::string format_npy_preamble(const NpyHeader& header, Index least_bytes = 0);

}  // namespace lytikos::io
