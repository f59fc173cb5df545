#pragma once

#include <lytikos/dense/factor.hpp>

namespace lytikos {

/// Computes P A Pᵀ = L D Lᵀ for a symmetric matrix, real or complex, in place. The matrix need not
/// be definite. L has a unit diagonal and no entry above 10 in size. D has blocks of order 1 and 2.
/// The returned factor takes over the storage of `a`. The call is collective.
///
/// Only the lower triangle is read. The factor keeps L below the diagonal, and D on the diagonal
/// and just above it. The rest of the upper triangle is left as it is.
///
/// `Factor::failure()` reports `Status::singular` or `Status::not_finite`. A matrix that holds a
/// NaN or an infinity is left unchanged.
///
/// Throws `InvalidArgument` if the matrix or its blocks are not square. It may also throw
/// `OutOfMemory` or `Interrupted`. After an exception the caller still owns `a`.
template <class Scalar, class Exec>
[[nodiscard]] Factor<Scalar, Exec> ldlt(const Exec& exec, MatrixOn<Scalar, Exec>&& a,
                                        const FactorOptions& options = {}) {
  return Factor<Scalar, Exec>::of(exec, Factorization::ldlt, std::move(a), options);
}

/// Computes P A Pᵀ = L D Lᴴ for a Hermitian matrix, whose diagonal is taken as real. All else is as
/// for `ldlt`.
template <class Scalar, class Exec>
[[nodiscard]] Factor<Scalar, Exec> ldlh(const Exec& exec, MatrixOn<Scalar, Exec>&& a,
                                        const FactorOptions& options = {}) {
  return Factor<Scalar, Exec>::of(exec, Factorization::ldlh, std::move(a), options);
}

/// Returns `Factorization::ldlh` for a complex matrix that is Hermitian, and `Factorization::ldlt`
/// for a symmetric one. With `lower`, the call ignores the upper triangle.
///
/// Throws `InvalidArgument` if the entries do not tell, as for a lower triangle that has a real
/// diagonal and complex entries below it. The call is collective.
template <class Scalar, class Exec>
Factorization indefinite_factorization_for(const Exec& exec, const MatrixOn<Scalar, Exec>& a,
                                           bool lower = false);

}  // namespace lytikos
