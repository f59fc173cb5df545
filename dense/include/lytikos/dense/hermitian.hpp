// Cholesky and L D Lᵀ read only the lower triangle. These checks tell whether the upper one agrees
// with it.
#pragma once

#include <optional>

#include <lytikos/dense/matrix.hpp>

namespace lytikos {

/// An entry aᵢⱼ that differs from the conjugate of its mirror image aⱼᵢ.
struct Asymmetry {
  /// The entry's global row, counted from 0.
  Index row;
  /// The entry's global column, counted from 0.
  Index column;
  /// The modulus of the difference. It is infinite if either entry is not finite.
  double gap;
  /// The relative difference: `gap` divided by the largest of |aᵢⱼ|, |aⱼᵢ| and √|aᵢᵢ aⱼⱼ|. In a
  /// positive definite matrix the last of these is the largest.
  double share;
};

/// Checks that `a` is Hermitian by comparing each entry with the conjugate of its mirror image. An
/// upper triangle that holds only zeros and NaNs counts as not given. In that case the call checks
/// only that the diagonal is real.
///
/// Returns nothing if every relative difference is at most 1000 times `roundoff`. Otherwise it
/// returns the worst entry, as for a matrix that was printed with too few digits. An entry that is
/// not finite is returned with an infinite gap.
///
/// Throws `InvalidArgument` if `a` is not square, or is not Hermitian to five digits. The call is
/// collective.
template <class Scalar, class Exec>
std::optional<Asymmetry> check_hermitian(const Exec& exec, const MatrixOn<Scalar, Exec>& a,
                                         double roundoff = unit_roundoff<Scalar>);

/// Does the same for a symmetric matrix, whose entries equal their mirror images.
template <class Scalar, class Exec>
std::optional<Asymmetry> check_symmetric(const Exec& exec, const MatrixOn<Scalar, Exec>& a,
                                         double roundoff = unit_roundoff<Scalar>);

}  // namespace lytikos
