#pragma once

#include <cmath>
#include <vector>

#include <lytikos/dense/factor_traits.hpp>
#include <lytikos/dense/multiply.hpp>
#include <lytikos/dense/norms.hpp>

namespace lytikos::drivers {

/// An answer passes if its scaled residual is below this.
constexpr double residual_limit = 16;

inline Status judge(double residual, double limit = residual_limit) {
  if (std::isnan(residual)) return Status::not_finite;
  return residual < limit ? Status::ok : Status::inaccurate;
}

/// HPL's ‖A x − b‖∞ / (ε (‖A‖∞ ‖x‖∞ + ‖b‖∞) n) in the worst column, or NaN. It overwrites `b`.
template <class Scalar, class Exec>
double scaled_residual(const Exec& exec, Factorization kind, const MatrixOn<Scalar, Exec>& a,
                       const MatrixOn<Scalar, Exec>& x, MatrixOn<Scalar, Exec>& b,
                       Kernels kernels = Kernels::automatic) {
  const double a_norm =
      norm<Scalar>(exec, a, traits_of(kind).reads_lower() ? one_norm_for(kind) : Norm::infinity);
  const std::vector<double> x_norms = column_maxima<Scalar>(exec, x);
  const std::vector<double> b_norms = column_maxima<Scalar>(exec, b);
  multiply<Scalar>(exec, a, x, b, {-1, 1, traits_of(kind).structure, Op::plain, kernels});
  const std::vector<double> r_norms = column_maxima<Scalar>(exec, b);

  double worst = 0;
  for (std::size_t j = 0; j < r_norms.size(); ++j) {
    if (!std::isfinite(r_norms[j])) return NAN;
    // A scale that overflowed would let any answer pass.
    const double scale = std::fmin(a_norm * x_norms[j] + b_norms[j], DBL_MAX);
    if (r_norms[j] == 0) continue;
    worst = larger(worst, r_norms[j] / scale / (unit_roundoff<Scalar> * a.rows()));
  }
  return worst;
}

}  // namespace lytikos::drivers
