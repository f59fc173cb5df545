#pragma once

#include <optional>

#include <lytikos/io/market_reader.hpp>
#include <lytikos/io/npy_reader.hpp>

namespace lytikos::io {

/// The extensions of the matrices that Lytikos writes.
inline const std::vector<std::string> matrix_extensions{".mtx", ".npy"};

/// An open file that holds a matrix or right-hand sides. The extension selects the format: NumPy's
/// `.npy`, Matrix Market's `.mtx`, SciPy's `.npz`, or one of `boeing_extensions`.
class MatrixFile {
 public:
  /// Opens the file and reads only its header. Throws `InvalidArgument` if the file cannot be read,
  /// or has another extension or a malformed header. The call is collective.
  MatrixFile(const Communicator& comm, std::string path);

  const std::string& path() const { return path_; }
  bool holds_complex() const;
  /// Returns whether the file holds `float16`, `float32` or `complex64`. It is false for any
  /// file but `.npy`.
  bool holds_single() const { return npy && npy->holds_single(); }

  /// Throws `InvalidArgument` if the file holds complex numbers and `complex`, which says whether
  /// the caller can take them, is false.
  void require_scalar(bool complex) const;
  /// Returns the order of the matrix. Throws `InvalidArgument` if the file does not hold a square
  /// matrix.
  Index order() const;
  /// Returns the number of columns, which is 1 for a file with one axis. Throws `InvalidArgument`
  /// unless the file has one or two axes and `order` rows.
  Index right_hand_sides(Index order) const;
  /// Returns whether the file is an `.npy` array with one axis, or another file with one
  /// column.
  bool is_vector() const { return npy ? shape_.size() == 1 : shape_[1] == 1; }
  /// Returns the shape as a phrase for a message, such as "the shape (3, 4)".
  std::string shape_text() const;

  /// The reader of an `.npy` file. It is empty for any other.
  std::optional<NpyReader> npy;
  /// The reader of a file that lists entries. It is empty for an `.npy` file.
  std::optional<MarketReader> market;

 private:
  std::string path_;
  std::vector<Index> shape_;
};

}  // namespace lytikos::io
