#pragma once

#include <lytikos/dense/factor.hpp>

namespace lytikos {

/// Factors P A = L U in place, with partial pivoting unless the options ask for a tournament. A may
/// be rectangular. Collective.
///
/// If this throws, `a` is still the caller's. A matrix that is not finite is left unchanged.
template <class Scalar, class Exec>
[[nodiscard]] Factor<Scalar, Exec> lu(const Exec& exec, MatrixOn<Scalar, Exec>&& a,
                                      const FactorOptions& options = {});

}  // namespace lytikos
