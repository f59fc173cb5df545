#pragma once

#include <lytikos/dense/cholesky.hpp>
#include <lytikos/dense/cost.hpp>
#include <lytikos/dense/factor_traits.hpp>
#include <lytikos/dense/lu.hpp>
#include <lytikos/dense/norms.hpp>

namespace lytikos {

/// A complete plan, on which ranks agree though they may differ in their execution space.
struct FactorPlan : DensePlan {
  /// Whether any rank has a device.
  bool devices;
};

/// Checks the options, and settles what they leave open. Collective.
FactorPlan plan_factorization(const Distribution& layout, const DenseJob& job,
                              const FactorOptions& options, bool device, bool device_shape);

template <class Scalar, class Exec>
FactorPlan plan_factorization(Factorization kind, const MatrixOn<Scalar, Exec>& a,
                              const FactorOptions& options) {
  const DenseJob job{kind, smaller(a.rows(), a.columns()), is_complex<Scalar>, is_single<Scalar>,
                     options.matrix_units};
  return plan_factorization(a.distribution(), job, options, is_device<Exec>,
                            has_device_shape<Exec>());
}

/// Returns where the row at `place` was before the swaps.
inline Index place_before_swaps(const std::vector<Index>& swaps, Index place) {
  for (auto i = static_cast<Index>(swaps.size()); i-- > 0;)
    place = place == i ? swaps[i] : place == swaps[i] ? i : place;
  return place;
}

/// A vendor's TRSM may invert the diagonal, or square it, and so overflow where division does not.
template <class Scalar, class Exec>
Kernels kernels_for_norm(Kernels kernels, double norm) {
  const double least = std::sqrt(smallest_normal<Scalar>);
  const bool vendors = kernels == Kernels::vendor || has_device_shape<Exec>();
  return vendors && (norm < least || norm > 1 / least) ? Kernels::portable : kernels;
}

struct Diagonal {
  /// The sum of log |a_ii|.
  double log_modulus;
  /// Where the first entry is zero or not finite.
  Failure failure;
};

/// Collective.
template <class Scalar, class Exec>
Diagonal inspect_diagonal(const Exec& exec, const MatrixOn<Scalar, Exec>& a);

/// The norm of A, whether it is finite, and the kernels that can work on it. Collective.
template <class Scalar, class Exec>
typename Factor<Scalar, Exec>::Findings examine(const Exec& exec, Factorization kind,
                                                const MatrixOn<Scalar, Exec>& a, Kernels kernels,
                                                Timeline* timeline);

}  // namespace lytikos
