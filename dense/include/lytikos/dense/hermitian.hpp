// Cholesky reads the lower triangle alone. This check tells whether the upper one agrees with it.
#pragma once

#include <optional>

#include <lytikos/dense/matrix.hpp>

namespace lytikos {

/// An entry, counted from 0, that differs from its conjugated mirror image.
struct Asymmetry {
  Index row;
  Index column;
  double gap;
  /// The gap over √|aᵢᵢ aⱼⱼ|, which no entry of a positive definite matrix exceeds.
  double share;
};

/// Compares each entry of the square matrix `a` with its conjugated mirror image. An upper triangle
/// that holds only zeros and NaNs counts as not given, and then only the diagonal must be real.
///
/// It throws InvalidArgument if `a` is not Hermitian to five digits. It returns the largest gap if
/// that is more than 1000 times `roundoff`, as where entries were printed with too few digits. The
/// gap is infinite where an entry is not finite. Collective.
template <class Scalar, class Exec>
std::optional<Asymmetry> check_hermitian(const Exec& exec, const MatrixOn<Scalar, Exec>& a,
                                         double roundoff = unit_roundoff<Scalar>);

}  // namespace lytikos
