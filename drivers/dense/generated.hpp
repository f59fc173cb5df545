// The entries of generated problems. Each depends on its global indices alone, so any grid makes
// the same matrix, and can make it again.
#pragma once

#include <cmath>
#include <cstdint>

#include <lytikos/dense/factor_traits.hpp>
#include <lytikos/dense/matrix.hpp>

namespace lytikos::drivers {

/// Uniform in [-1/2, 1/2), in both parts. Its LU needs a row swap in nearly every column.
template <class Scalar>
KOKKOS_INLINE_FUNCTION Scalar random_entry(Index i, Index j) {
  auto bits = static_cast<std::uint64_t>(i + 1) * 0x9E3779B97F4A7C15U +
              static_cast<std::uint64_t>(j + 1) * 0xC2B2AE3D27D4EB4FU;
  bits = (bits ^ bits >> 32) * 0xD6E8FEB86659FD93U;
  bits = (bits ^ bits >> 32) * 0xD6E8FEB86659FD93U;
  const auto centred = [](std::uint64_t word) { return 0x1p-64 * static_cast<std::int64_t>(word); };
  return make_scalar<Scalar>(centred(bits), centred((bits ^ bits >> 32) * 0xD6E8FEB86659FD93U));
}

template <class Scalar>
struct RandomEntries {
  /// Right-hand sides are further columns of the matrix.
  Index first_column = 0;

  KOKKOS_FUNCTION Scalar operator()(Index i, Index j) const {
    return random_entry<Scalar>(i, first_column + j);
  }
};

/// Random and Hermitian off the diagonal, which alone has eigenvalues within 0.82 √n of zero.
template <class Scalar>
struct PositiveDefiniteEntries {
  double diagonal;

  explicit PositiveDefiniteEntries(Index n) : diagonal(1 + std::sqrt(static_cast<double>(n))) {}

  KOKKOS_FUNCTION Scalar operator()(Index i, Index j) const {
    if (i == j) return make_scalar<Scalar>(diagonal, 0.0);
    return i > j ? random_entry<Scalar>(i, j) : conjugate(random_entry<Scalar>(j, i));
  }
};

/// The solution for which right-hand sides are made.
template <class Scalar>
struct KnownSolution {
  KOKKOS_FUNCTION Scalar operator()(Index i, Index j) const {
    return make_scalar<Scalar>(static_cast<double>(1 + (i + j) % 7), 0.0);
  }
};

/// Sets `a` to the matrix that is generated for `kind`, and waits.
template <class Scalar, class Exec>
void generate(const Exec& exec, Factorization kind, MatrixOn<Scalar, Exec>& a) {
  // The other kinds read the lower triangle of the random matrix, which is then indefinite.
  if (kind == Factorization::cholesky) a.fill(exec, PositiveDefiniteEntries<Scalar>(a.rows()));
  else a.fill(exec, RandomEntries<Scalar>{});
  exec.fence();
}

}  // namespace lytikos::drivers
