#pragma once

#include <Kokkos_Core.hpp>

namespace lytikos {

/// Holds `Count` sums that a single `Kokkos::parallel_reduce` computes together.
template <int Count>
struct Sums {
  double values[Count] = {};

  KOKKOS_INLINE_FUNCTION double& operator[](int i) { return values[i]; }
  KOKKOS_INLINE_FUNCTION double operator[](int i) const { return values[i]; }

  KOKKOS_INLINE_FUNCTION Sums& operator+=(const Sums& other) {
    for (int i = 0; i < Count; ++i) values[i] += other.values[i];
    return *this;
  }

#if KOKKOS_VERSION < 30700
  KOKKOS_INLINE_FUNCTION void operator+=(const volatile Sums& other) volatile {
    for (int i = 0; i < Count; ++i) values[i] = values[i] + other.values[i];
  }
#endif
};

}  // namespace lytikos

/// Tells Kokkos that a reduction of `Sums` starts from zeros.
template <int Count>
struct Kokkos::reduction_identity<lytikos::Sums<Count>> {
  KOKKOS_INLINE_FUNCTION static lytikos::Sums<Count> sum() { return {}; }
};
