// Weighted Jacobi for the damped operator, whose diagonal is made on the fly from the plain one.
#pragma once

#include "sparse/src/grid/site.hpp"

namespace lytikos {

template <class Scalar>
struct DampedDiagonal {
  const Scalar* plain;
  Real<Scalar> centre, shift;

  /// The real part of the plain diagonal is centre − (kh)², so this takes off i shift (kh)².
  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION typename At::Value operator()(const At& at) const {
    using Value = typename At::Value;
    const Value d = at(plain);
    return d +
           by_parts(spread<Value>(Scalar(0, shift)), swapped(d) - spread<Value>(Scalar(0, centre)));
  }
};

template <class Scalar>
struct Smoother {
  DampedDiagonal<Scalar> diagonal;
  Real<Scalar> weight;
  const Scalar* b;
};

/// The sweep from x = 0.
template <class Scalar>
struct FirstSweep {
  static constexpr int sums = 0;
  Smoother<Scalar> by;
  Scalar* result;

  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Value*) const {
    at.set(result, reciprocal(by.diagonal(at)) * (by.weight * at(by.b)));
  }
};

template <class Scalar>
struct JacobiSweep : AroundOneField<Scalar> {
  Smoother<Scalar> by;
  Scalar* result;

  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Value*) const {
    const auto solved = reciprocal(by.diagonal(at)) * (at(by.b) + at.around(this->x));
    at.set(result, (1 - by.weight) * at.here(this->x) + by.weight * solved);
  }
};

/// b − Ax. After the first sweep alone, the diagonal's part of Ax is known to be weight · b.
template <class Scalar, bool AfterFirstSweep>
struct SmoothedResidual : AroundOneField<Scalar> {
  Smoother<Scalar> by;
  Scalar* result;

  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Value*) const {
    if constexpr (AfterFirstSweep) at.set(result, (1 - by.weight) * at(by.b) + at.around(this->x));
    else at.set(result, at(by.b) - at.product(by.diagonal(at), this->x));
  }
};

}  // namespace lytikos
