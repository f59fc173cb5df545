#pragma once

#include <optional>

#include "drivers/files/market_reader.hpp"
#include "drivers/files/npy_reader.hpp"
#include "drivers/frame/options.hpp"

namespace lytikos::drivers {

inline const std::vector<std::string> matrix_extensions{".mtx", ".npy"};

/// The matrix, or right-hand sides, that an option names, in either format.
class MatrixFile {
 public:
  /// Reads the header alone. Collective.
  MatrixFile(const Communicator& comm, const Options& options, std::string option);

  const std::string& path() const { return options_.text(option_); }
  bool holds_complex() const;
  bool holds_single() const { return npy && npy->holds_single(); }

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
  const Options& options_;
  std::string option_;
  std::vector<Index> shape_;
};

}  // namespace lytikos::drivers
