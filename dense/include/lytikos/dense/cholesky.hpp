#pragma once

#include <lytikos/dense/factor.hpp>

namespace lytikos {

/// Computes the Cholesky factorization A = L Lᴴ of a Hermitian positive definite matrix, in place.
/// Only the lower triangle is read and written, and the diagonal is taken as real. The returned
/// factor takes over the storage of `a`. The call is collective.
///
/// `Factor::failure()` reports `Status::not_positive_definite` or `Status::not_finite`. A matrix
/// that holds a NaN or an infinity is left unchanged.
///
/// Throws `InvalidArgument` if the matrix or its blocks are not square, or if the options cannot be
/// met. It may also throw `OutOfMemory` or `Interrupted`. After an exception the caller still owns
/// `a`.
template <class Scalar, class Exec>
[[nodiscard]] Factor<Scalar, Exec> cholesky(const Exec& exec, MatrixOn<Scalar, Exec>&& a,
                                            const FactorOptions& options = {});

}  // namespace lytikos
