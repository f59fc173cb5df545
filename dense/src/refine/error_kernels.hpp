// The entries of LAPACK's error bounds. They are made of the residual r = R (b − A x), the terms
// t = R (|A| |x| + |b|) that it is the difference of, and a size for each column.
#pragma once

#include <lytikos/dense/matrix.hpp>

namespace lytikos {

template <class Scalar>
struct ErrorTerms {
  Tile<Scalar> residual;
  Tile<Scalar> terms;
  BlockCyclic columns;
  /// ‖S‖ ‖C⁻¹ x‖∞ + ‖R b‖∞, by global columns.
  const Scalar* sizes;
  /// (n + 1) ε, which bounds the rounding in a residual as a share of its terms.
  double rounding;
  /// Terms below this share of the size are taken for rounding.
  double negligible;

  KOKKOS_INLINE_FUNCTION double size(Index j) const { return real_part(sizes[columns.global(j)]); }

  /// A row that holds only zeros of the true x has terms that are mere rounding, and no residual
  /// could be small beside them. The remedy is that of Arioli, Demmel and Duff.
  KOKKOS_INLINE_FUNCTION double backward_error(Index i, Index j) const {
    const double r = modulus(residual(i, j)), t = real_part(terms(i, j));
    return r == 0 ? 0 : r / (t > negligible * size(j) ? t : t + size(j));
  }

  /// How large the true residual may be, as a share of the column's size.
  KOKKOS_INLINE_FUNCTION double residual_bound(Index i, Index j) const {
    const double bound = modulus(residual(i, j)) + rounding * real_part(terms(i, j));
    return bound == 0 ? 0 : bound / size(j);
  }
};

template <class Scalar, class Exec>
void put_backward_errors(const Exec& exec, const ErrorTerms<Scalar> from, Tile<Scalar> to) {
  for_each_entry(
      "lytikos::backward_errors", exec, to.rows, to.columns, KOKKOS_LAMBDA(Index i, Index j) {
        to(i, j) = make_scalar<Scalar>(from.backward_error(i, j), 0.0);
      });
}

/// envelope(i) = the sum of the residual bounds in this rank's part of row i.
template <class Scalar, class Exec>
void sum_residual_bounds(const Exec& exec, const ErrorTerms<Scalar> from, double* envelope) {
  for_each_index(
      "lytikos::residual_envelope", exec, from.terms.rows, KOKKOS_LAMBDA(Index i) {
        double sum = 0;
        for (Index j = 0; j < from.terms.columns; ++j) sum += from.residual_bound(i, j);
        envelope[i] = sum;
      });
}

template <class Scalar, class Exec>
void put_shares_of_envelope(const Exec& exec, const ErrorTerms<Scalar> from, const double* envelope,
                            Tile<Scalar> to) {
  for_each_entry(
      "lytikos::shares_of_envelope", exec, to.rows, to.columns, KOKKOS_LAMBDA(Index i, Index j) {
        const double bound = from.residual_bound(i, j);
        to(i, j) = make_scalar<Scalar>(bound == 0 ? 0 : bound / envelope[i], 0.0);
      });
}

}  // namespace lytikos
