// Weighted Jacobi for L − D.
#pragma once

#include "sparse/src/grid/compact_lattice.hpp"

namespace lytikos {

/// D += i shift Re D.
template <class Scalar>
struct DampedMass {
  static constexpr int sums = 0;
  Scalar* D;
  Real<Scalar> shift;

  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Value*) const {
    at.set(D, at(D) + by_parts(spread<typename At::Value>(Scalar(0, shift)), swapped(at(D))));
  }
};

template <class Scalar>
struct InverseDiagonal {
  CompactLattice<Scalar> L;
  const Scalar* D;
  Real<Scalar> weight;
  Scalar* inverse;

  KOKKOS_FUNCTION void operator()(Index i) const {
    inverse[i] = weight * reciprocal(L.main_diagonal(i) - D[i]);
  }
};

template <class Scalar>
struct EntryProduct {
  static constexpr int sums = 0;
  const Scalar *a, *b;
  Scalar* result;

  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Value*) const {
    at.set(result, at(a) * at(b));
  }
};

template <class Scalar>
struct EntryQuotient {
  static constexpr int sums = 0;
  const Scalar *x, *divisor;
  Scalar* result;

  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Value*) const {
    at.set(result, at(x) * reciprocal(at(divisor)));
  }
};

template <class Scalar>
struct CompactSweep {
  static constexpr int sums = 0;
  Field<Scalar> x;
  const Scalar *D, *b, *inverse;
  Scalar* result;

  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Value*) const {
    at.set(result, at.here + at(inverse) * (at(b) + at(D) * at.here - at.laplacian));
  }
};

/// b − Ax, times `factor` if there is one.
template <class Scalar>
struct CompactResidual {
  static constexpr int sums = 0;
  Field<Scalar> x;
  const Scalar *D, *b, *factor;
  Scalar* result;

  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Value*) const {
    const auto residual = at(b) + at(D) * at.here - at.laplacian;
    at.set(result, factor ? at(factor) * residual : residual);
  }
};

}  // namespace lytikos
