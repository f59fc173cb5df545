#pragma once

#include <optional>

#include <lytikos/io/market_reader.hpp>
#include <lytikos/io/npy_reader.hpp>

namespace lytikos::io {

inline const std::vector<std::string> matrix_extensions{".mtx", ".npy"};

/// A matrix, or right-hand sides, in Matrix Market's or NumPy's format, as the extension says.
class MatrixFile {
 public:
  /// Reads the header alone. Collective.
  MatrixFile(const Communicator& comm, std::string path);

  const std::string& path() const { return path_; }
  bool holds_complex() const;
  bool holds_single() const { return npy && npy->holds_single(); }

  /// Refuses complex numbers unless they are to be read as such.
  void require_scalar(bool complex) const;
  /// Refuses a matrix that is not square.
  Index order() const;
  /// The count of right-hand sides. It refuses them unless they suit a matrix of this order.
  Index right_hand_sides(Index order) const;
  /// Whether it has one axis, or is Matrix Market's single column.
  bool is_vector() const { return npy ? shape_.size() == 1 : shape_[1] == 1; }
  std::string shape_text() const;

  /// One of the two is open.
  std::optional<NpyReader> npy;
  std::optional<MarketReader> market;

 private:
  std::string path_;
  std::vector<Index> shape_;
};

}  // namespace lytikos::io
