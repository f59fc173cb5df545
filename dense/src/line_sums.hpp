// A figure for each row or column, on the host of every rank. Collective.
#pragma once

#include <lytikos/dense/norms.hpp>

namespace lytikos {

/// The sums whose largest is the norm, or NaN. `weights` may be null, or has a factor where Exec
/// computes for each local row (Norm::one) or column (Norm::infinity).
template <class Scalar, class Exec>
std::vector<double> line_sums(const Exec& exec, const MatrixOn<Scalar, Exec>& a, Norm kind,
                              const double* weights);

/// As column_maxima, of what lies on and above the diagonal.
template <class Scalar, class Exec>
std::vector<double> upper_maxima(const Exec& exec, const MatrixOn<Scalar, Exec>& a);

/// NaN for an entry that is not finite.
template <class Scalar, class Exec>
std::vector<double> diagonal_moduli(const Exec& exec, const MatrixOn<Scalar, Exec>& a);

}  // namespace lytikos
