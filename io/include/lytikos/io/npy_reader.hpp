#pragma once

#include <fstream>
#include <string>
#include <vector>

#include <lytikos/comm/communicator.hpp>
#include <lytikos/io/npy_header.hpp>

namespace lytikos::io {

/// An .npy file, of which each rank reads the parts that it wants.
class NpyReader {
 public:
  /// Refuses a file that is broken or shorter than its header says. Collective.
  NpyReader(const Communicator& comm, std::string path);
  /// A file of elements alone, which `header` describes. Collective.
  NpyReader(const Communicator& comm, std::string path, NpyHeader header);

  const std::string& path() const { return path_; }
  const NpyHeader& header() const { return header_; }
  const std::vector<Index>& shape() const { return header_.shape; }
  bool holds_complex() const { return header_.kind == 'c'; }
  /// Whether it holds float16, float32 or complex64.
  bool holds_single() const;

  /// Converts the elements of `box` to Scalar, and puts the one that lies (i, j, ...) from its
  /// corner in to[i strides[0] + j strides[1] + ...]. Not collective: run it in
  /// Communicator::collectively.
  template <class Scalar>
  void read(const Box& box, Scalar* to, const std::vector<Index>& strides);

 private:
  /// The elements from `first` on, as they are stored.
  void read_bytes(Index first, Index count, void* to);
  /// The same in `values_`.
  void read_values(Index first, Index count);

  std::string path_;
  std::ifstream file_;
  NpyHeader header_;
  Index data_offset_ = 0;
  std::vector<char> bytes_;
  /// A complex element takes two.
  std::vector<double> values_;
};

}  // namespace lytikos::io
