#pragma once

#include <lytikos/dense/algebra.hpp>

#include "drivers/dense/generated.hpp"
#include "drivers/dense/residual.hpp"

namespace lytikos::drivers {

/// Keeps A v for a random v, by which to check an inverse X that may since have taken the place
/// of A. All calls are collective.
template <class Scalar, class Exec>
class InverseCheck {
 public:
  using Matrix = MatrixOn<Scalar, Exec>;

  InverseCheck(const Exec& exec, Factorization kind, const Matrix& a, Kernels kernels)
      : image_(probe(exec, a)),
        kernels_(kernels),
        a_norm_(norm<Scalar>(exec, a, one_norm_for(kind))) {
    multiply<Scalar>(exec, a, image_, image_,
                     {1, 0, traits_of(kind).structure, Op::plain, kernels});
  }

  /// ‖(X A − I) v‖∞ / (ε n ‖A‖₁ ‖X‖₁ ‖v‖∞), or NaN.
  double residual(const Exec& exec, const Matrix& inverse) const {
    Matrix v = probe(exec, inverse);
    const double size = column_maxima<Scalar>(exec, v)[0];
    multiply<Scalar>(exec, inverse, image_, v, {1, -1, Structure::general, Op::plain, kernels_});
    const double error = column_maxima<Scalar>(exec, v)[0];
    const double condition = std::fmin(a_norm_ * norm<Scalar>(exec, inverse, Norm::one), DBL_MAX);
    return error == 0 ? 0 : error / size / condition / (unit_roundoff<Scalar> * inverse.rows());
  }

 private:
  static Matrix probe(const Exec& exec, const Matrix& a) {
    Matrix v(a.distribution().with_columns(1), Uninitialized{});
    v.fill(exec, RandomEntries<Scalar>{a.rows()});
    scale(exec, make_scalar<Scalar>(1.0 / (a.rows() + 1), 0.0), v);  // so that A v cannot overflow
    return v;
  }

  Matrix image_;
  Kernels kernels_;
  double a_norm_;
};

}  // namespace lytikos::drivers
