// NumPy's .npy format: a header that is a Python dictionary, and then the elements.
#pragma once

#include <functional>
#include <istream>
#include <string>
#include <vector>

#include <lytikos/core/index.hpp>

namespace lytikos::io {

/// The indices that each axis of an array runs over, in NumPy's order of axes.
using Box = std::vector<Range>;

struct NpyHeader {
  /// NumPy's letter: b(ool), i(nteger), u(nsigned), f(loat) or c(omplex).
  char kind = 'f';
  Index element_bytes = 8;
  /// Whether the file's byte order is not this machine's.
  bool swapped = false;
  /// Whether the first axis, and not the last, varies fastest.
  bool fortran_order = false;
  std::vector<Index> shape;

  /// As Python prints it: "(3, 4)".
  std::string shape_text() const;
  /// A double, so that no claim of a header overflows it.
  double data_bytes() const;

  /// `count` elements that are adjacent in the file from its element `first` on, and `step` apart
  /// in memory from `place` on.
  struct Run {
    Index first;
    Index count;
    Index place;
    Index step;
  };
  /// Visits a box in the longest runs that it has. In memory, the axes are `strides` apart.
  void for_each_run(const Box& box, const std::vector<Index>& strides,
                    const std::function<void(const Run&)>& visit) const;
};

/// The bytes of a file up to its first element. Throws InvalidArgument.
std::string read_npy_preamble(std::istream& file);
/// Throws InvalidArgument.
NpyHeader parse_npy_preamble(const std::string& preamble);
/// With `least_bytes`, a header can take the place of a longer one.
std::string format_npy_preamble(const NpyHeader& header, Index least_bytes = 0);

}  // namespace lytikos::io
