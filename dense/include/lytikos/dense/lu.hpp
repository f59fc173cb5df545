#pragma once

#include <lytikos/dense/factor.hpp>

namespace lytikos {

/// Computes the factorization P A = L U in place. A may be rectangular. Pivoting is partial unless
/// `options.pivoting` asks for a tournament. The returned factor takes over the storage of `a`. The
/// call is collective.
///
/// `Factor::failure()` reports `Status::singular` or `Status::not_finite`. A matrix that holds a
/// NaN or an infinity is left unchanged.
///
/// Throws `InvalidArgument` if the blocks are not square or the options cannot be met. It may also
/// throw `OutOfMemory` or `Interrupted`. After an exception the caller still owns `a`.
template <class Scalar, class Exec>
[[nodiscard]] Factor<Scalar, Exec> lu(const Exec& exec, MatrixOn<Scalar, Exec>&& a,
                                      const FactorOptions& options = {});

}  // namespace lytikos
