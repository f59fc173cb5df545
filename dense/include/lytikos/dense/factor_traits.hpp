#pragma once

#include <lytikos/dense/triangle.hpp>

namespace lytikos {

/// Describes a kind of factorization to the code that serves all kinds.
struct FactorTraits {
  /// As the program and saved factors spell it.
  const char* name;
  /// Of A.
  Structure structure;
  /// The triangle of the packed factors that holds L.
  Triangle lower;
  /// Whether P can be other than I.
  bool pivots;
  /// The outcome where a column gives no pivot.
  Status breakdown;
  /// It takes cubic n³ + quadratic n² real operations on a real matrix.
  double cubic, quadratic;
  /// Its part of a machine file.
  DenseTuning Tuning::*tuning;

  bool is_hermitian() const { return structure == Structure::hermitian; }
};

extern const FactorTraits lu_traits, cholesky_traits;

inline const FactorTraits& traits_of(Factorization kind) {
  return kind == Factorization::lu ? lu_traits : cholesky_traits;
}

}  // namespace lytikos
