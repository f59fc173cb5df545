#pragma once

#include <vector>

#include <lytikos/core/scalar.hpp>

namespace lytikos {

/// GMRES's small problem, min ‖β e₁ − H y‖₂, kept triangular by Givens rotations as H grows.
template <class Scalar>
class HessenbergLeastSquares {
 public:
  explicit HessenbergLeastSquares(double beta) : right_side_{Scalar(beta)} {}

  /// Column k of H has k + 2 entries.
  void add_column(std::vector<Scalar> column) {
    const std::size_t k = columns_.size();
    for (std::size_t i = 0; i < k; ++i) rotations_[i].apply(column[i], column[i + 1]);
    const double length = std::hypot(modulus(column[k]), modulus(column[k + 1]));
    // A column of zeros adds nothing: the rotation passes the residual on.
    rotations_.push_back(length > 0 ? Rotation{column[k] / length, column[k + 1] / length}
                                    : Rotation{0, 1});
    right_side_.emplace_back(0);
    rotations_[k].apply(column[k], column[k + 1]);
    rotations_[k].apply(right_side_[k], right_side_[k + 1]);
    columns_.push_back(std::move(column));
  }

  double residual() const { return modulus(right_side_.back()); }

  std::vector<Scalar> solution() const {
    std::vector<Scalar> y(right_side_.begin(), right_side_.end() - 1);
    for (std::size_t k = y.size(); k-- > 0;) {
      y[k] = abs1(columns_[k][k]) > 0 ? y[k] / columns_[k][k] : Scalar(0);
      for (std::size_t i = 0; i < k; ++i) y[i] -= columns_[k][i] * y[k];
    }
    return y;
  }

 private:
  /// Turns (c, s) into (1, 0).
  struct Rotation {
    Scalar c, s;

    void apply(Scalar& upper, Scalar& lower) const {
      const Scalar turned = conjugate(c) * upper + conjugate(s) * lower;
      lower = c * lower - s * upper;
      upper = turned;
    }
  };

  std::vector<std::vector<Scalar>> columns_;
  std::vector<Rotation> rotations_;
  std::vector<Scalar> right_side_;
};

}  // namespace lytikos
