#pragma once

#include <lytikos/dense/triangle.hpp>

namespace lytikos {

/// Describes a kind of factorization to the code that serves all kinds.
struct FactorTraits {
  /// The factorization's name in the program and in saved factors.
  const char* name;
  /// How the stored entries of A are read.
  Structure structure;
  /// The triangle of the packed factors that holds L.
  Triangle lower;
  /// Whether the factorization swaps rows.
  bool pivots;
  /// The status that is reported when a column gives no pivot.
  Status breakdown;
  /// The coefficients of the operation count, which is `cubic` n³ + `quadratic` n² for a real
  /// matrix of order n.
  double cubic, quadratic;
  /// The member of `Tuning` that holds the tuned settings of this factorization.
  DenseTuning Tuning::*tuning;

  bool is_hermitian() const { return structure == Structure::hermitian; }
};

/// The traits of LU and of Cholesky.
extern const FactorTraits lu_traits, cholesky_traits;

/// Returns the traits of the factorization `kind`.
inline const FactorTraits& traits_of(Factorization kind) {
  return kind == Factorization::lu ? lu_traits : cholesky_traits;
}

}  // namespace lytikos
