#pragma once

#include <fstream>
#include <string>
#include <vector>

#include <lytikos/comm/communicator.hpp>
#include <lytikos/io/npy_header.hpp>

namespace lytikos::io {

/// An open `.npy` file, from which each rank reads the parts that it needs.
class NpyReader {
 public:
  /// Opens the file on every rank and reads its header. Throws `InvalidArgument` if the file cannot
  /// be read, is malformed, or is shorter than its header says. The call is collective.
  NpyReader(const Communicator& comm, std::string path);
  /// Opens a raw file that holds only elements, with the type and shape in `header`. Throws
  /// `InvalidArgument` if the file cannot be opened. The call is collective.
  NpyReader(const Communicator& comm, std::string path, NpyHeader header);

  const std::string& path() const { return path_; }
  const NpyHeader& header() const { return header_; }
  const std::vector<Index>& shape() const { return header_.shape; }
  bool holds_complex() const { return header_.kind == 'c'; }
  /// Returns whether the file holds `float16`, `float32` or `complex64`.
  bool holds_single() const;

  /// Reads the elements of `box`, which must lie within the array, and converts them to `Scalar`.
  /// The element at the offset (i, j, …) from the box's corner goes to
  /// `to[i * strides[0] + j * strides[1] + ...]`, in host memory.
  ///
  /// Throws `InvalidArgument` if the read fails, or if the file is complex and `Scalar` is real.
  /// The call is not collective, so run it inside `Communicator::collectively`.
  template <class Scalar>
  void read(const Box& box, Scalar* to, const std::vector<Index>& strides);

 private:
  /// Reads `count` elements from the element `first` on into `to`, as they are stored.
  void read_bytes(Index first, Index count, void* to);
  /// Reads `count` elements from the element `first` on into `values_`, as doubles.
  void read_values(Index first, Index count);

  std::string path_;
  std::ifstream file_;
  NpyHeader header_;
  Index data_offset_ = 0;
  std::vector<char> bytes_;
  /// The elements that were read last. A complex element takes two values.
  std::vector<double> values_;
};

}  // namespace lytikos::io
