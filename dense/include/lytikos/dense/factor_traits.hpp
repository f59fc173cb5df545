#pragma once

#include <lytikos/dense/norms.hpp>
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

  /// Returns whether only the lower triangle of A is read.
  bool reads_lower() const { return structure != Structure::general; }
  /// Returns whether the factors hold a block diagonal matrix D.
  bool has_block_diagonal() const { return reads_lower() && pivots; }
};

/// The traits of each kind.
extern const FactorTraits lu_traits, cholesky_traits, ldlt_traits, ldlh_traits;

/// Returns the traits of the factorization `kind`.
inline const FactorTraits& traits_of(Factorization kind) {
  switch (kind) {
  case Factorization::lu: return lu_traits;
  case Factorization::cholesky: return cholesky_traits;
  case Factorization::ldlt: return ldlt_traits;
  default: return ldlh_traits;
  }
}

/// Returns the norm that gives ‖A‖₁ from the entries that the factorization `kind` reads.
inline Norm one_norm_for(Factorization kind) {
  const Structure structure = traits_of(kind).structure;
  if (structure == Structure::general) return Norm::one;
  return structure == Structure::hermitian ? Norm::hermitian : Norm::symmetric;
}

}  // namespace lytikos
