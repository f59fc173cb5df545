#pragma once

#include <cstdint>

#include <Kokkos_Macros.hpp>

namespace lytikos {

/// The signed 64-bit type of every size, global index and offset.
using Index = std::int64_t;

/// Returns the smaller of two values. Unlike `std::min`, it can be called in kernels.
template <class T>
KOKKOS_INLINE_FUNCTION constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

/// Returns the larger of two values. Unlike `std::max`, it can be called in kernels.
template <class T>
KOKKOS_INLINE_FUNCTION constexpr T larger(T a, T b) {
  return a < b ? b : a;
}

/// Returns a / b rounded up, for a ≥ 0 and b > 0.
KOKKOS_INLINE_FUNCTION constexpr Index divide_up(Index a, Index b) { return (a + b - 1) / b; }

/// The half-open range of indices from `begin` up to, but not including, `end`.
struct Range {
  Index begin = 0;
  Index end = 0;

  KOKKOS_INLINE_FUNCTION constexpr Index size() const { return end - begin; }
  KOKKOS_INLINE_FUNCTION constexpr bool empty() const { return end <= begin; }
  KOKKOS_INLINE_FUNCTION constexpr bool contains(Index i) const { return begin <= i && i < end; }

  /// Splits the range into `parts` nearly equal pieces, and returns piece number `part`, counted
  /// from 0.
  KOKKOS_INLINE_FUNCTION constexpr Range share(Index part, Index parts) const {
    return {begin + size() * part / parts, begin + size() * (part + 1) / parts};
  }

  /// Returns the `length` indices that start at the index `from`, cut off at `end`.
  KOKKOS_INLINE_FUNCTION constexpr Range piece(Index from, Index length) const {
    return {smaller(from, end), smaller(from + length, end)};
  }
};

}  // namespace lytikos
