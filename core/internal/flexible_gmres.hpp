// One cycle of flexible GMRES (Saad, SIAM J. Sci. Comput. 1993), for one system or for several side
// by side. The preconditioner M may differ from step to step, and need not be linear.
#pragma once

#include "core/internal/least_squares.hpp"

namespace lytikos {

/// The Basis holds the vectors v and z of every system, and starts with the unit vectors v₀.
/// `Numbers` has one number for each system.
///
///   void extend(k)                     sets zₖ = M vₖ and vₖ₊₁ = A zₖ
///   vector<Numbers> orthonormalize(k)  makes vₖ a unit vector that is orthogonal to those before
///                                      it, and returns its k + 1 coefficients in the new basis
///   void add_direction(Numbers y, k)   adds y zₖ to x
template <class Basis>
class FlexibleGmres {
 public:
  using Numbers = typename Basis::Numbers;

  /// The residuals are `lengths` times v₀.
  FlexibleGmres(Basis& basis, const Numbers& lengths) : basis_(basis) {
    for (const auto& length : lengths) problems_.emplace_back(real_part(length));
  }

  int steps() const { return steps_; }
  /// What `finish` would leave.
  double residual(std::size_t system) const { return problems_[system].residual(); }

  void step() {
    basis_.extend(steps_++);
    const std::vector<Numbers> h = basis_.orthonormalize(steps_);
    for (std::size_t j = 0; j < problems_.size(); ++j) {
      std::vector<Double<Number>> column(h.size());
      for (std::size_t i = 0; i < h.size(); ++i) column[i] = scalar_cast<Double<Number>>(h[i][j]);
      problems_[j].add_column(std::move(column));
    }
  }

  /// x += Z y, where y minimizes ‖‖r‖₂ e₁ − H y‖₂.
  void finish() {
    std::vector<Numbers> y(steps_, Numbers(problems_.size()));
    for (std::size_t j = 0; j < problems_.size(); ++j) {
      const auto solution = problems_[j].solution();
      for (int k = 0; k < steps_; ++k) y[k][j] = scalar_cast<Number>(solution[k]);
    }
    for (int k = 0; k < steps_; ++k) basis_.add_direction(y[k], k);
  }

 private:
  using Number = typename Numbers::value_type;

  Basis& basis_;
  std::vector<HessenbergLeastSquares<Double<Number>>> problems_;
  int steps_ = 0;
};

}  // namespace lytikos
