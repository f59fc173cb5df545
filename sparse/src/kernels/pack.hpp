// Arithmetic that reads the same for one complex number and for a register full of them. Compilers
// vectorize interleaved complex loops poorly, and sums not at all.
#pragma once

#include <cstring>
#include <utility>

#include <lytikos/core/compat/lanes.hpp>
#include <lytikos/core/index.hpp>
#include <lytikos/core/scalar.hpp>

namespace lytikos {

template <class Part>
struct Pack {
  static constexpr int lane_count = register_bytes / sizeof(Part);
  typename Register<Part>::Lanes lanes;
};

/// What a host loop over Scalar takes at a time.
template <class Scalar>
using Simd = std::conditional_t<has_lanes && is_complex<Scalar>, Pack<Real<Scalar>>, Scalar>;
template <class Scalar>
constexpr Index simd_size = sizeof(Simd<Scalar>) / sizeof(Scalar);

/// Value is Scalar or Simd<Scalar>.
template <class Value, class Scalar>
constexpr Index entries_in = std::is_same_v<Value, Scalar> ? 1 : simd_size<Scalar>;

namespace detail {

template <class Part>
using EachLane = std::make_integer_sequence<int, Pack<Part>::lane_count>;

/// Each number becomes the parts `First` and `Second` of itself.
template <int First, int Second, class Part, int... Lane>
KOKKOS_FORCEINLINE_FUNCTION Pack<Part> pick(Pack<Part> a, std::integer_sequence<int, Lane...>) {
  return {typename Register<Part>::Lanes{
      a.lanes[Lane / 2 * 2 + First + Lane % 2 * (Second - First)]...}};
}

template <class Part, int... Lane>
KOKKOS_FORCEINLINE_FUNCTION Pack<Part> repeat(Part re, Part im,
                                              std::integer_sequence<int, Lane...>) {
  return {typename Register<Part>::Lanes{(Lane % 2 ? im : re)...}};
}

}  // namespace detail

/// A Value whose every number is x.
template <class Value, class Scalar>
KOKKOS_FORCEINLINE_FUNCTION Value spread(const Scalar& x) {
  if constexpr (std::is_same_v<Value, Scalar>) return x;
  else return detail::repeat(x.real(), x.imag(), detail::EachLane<Real<Scalar>>());
}

template <class Value, class Scalar>
KOKKOS_FORCEINLINE_FUNCTION Value load(const Scalar* from) {
  if constexpr (std::is_same_v<Value, Scalar>) {
    return *from;
  } else {
    decltype(Value::lanes) lanes;
    memcpy(&lanes, static_cast<const void*>(from), sizeof lanes);
    return {lanes};
  }
}

template <class Value, class Scalar>
KOKKOS_FORCEINLINE_FUNCTION void store(Scalar* to, const Value& value) {
  if constexpr (std::is_same_v<Value, Scalar>) {
    *to = value;
  } else {
    const auto lanes = value.lanes;
    memcpy(static_cast<void*>(to), &lanes, sizeof lanes);
  }
}

/// (im, re).
template <class Part>
KOKKOS_FORCEINLINE_FUNCTION Kokkos::complex<Part> swapped(const Kokkos::complex<Part>& a) {
  return {a.imag(), a.real()};
}
template <class Part>
KOKKOS_FORCEINLINE_FUNCTION Pack<Part> swapped(Pack<Part> a) {
  return detail::pick<1, 0>(a, detail::EachLane<Part>());
}

/// (re a · re b, im a · im b).
template <class Scalar>
KOKKOS_FORCEINLINE_FUNCTION Scalar by_parts(const Scalar& a, const Scalar& b) {
  return make_scalar<Scalar>(real_part(a) * real_part(b), imaginary_part(a) * imaginary_part(b));
}
template <class Part>
KOKKOS_FORCEINLINE_FUNCTION Pack<Part> by_parts(Pack<Part> a, Pack<Part> b) {
  return {a.lanes * b.lanes};
}

template <class Part>
KOKKOS_FORCEINLINE_FUNCTION Pack<Part> conjugate(Pack<Part> a) {
  return by_parts(a, spread<Pack<Part>>(Kokkos::complex<Part>(1, -1)));
}

/// 1 / a, for an `a` whose square neither overflows nor underflows.
template <class Part>
KOKKOS_FORCEINLINE_FUNCTION Kokkos::complex<Part> reciprocal(const Kokkos::complex<Part>& a) {
  return (1 / squared_modulus(a)) * conjugate(a);
}
template <class Part>
KOKKOS_FORCEINLINE_FUNCTION Pack<Part> reciprocal(Pack<Part> a) {
  const Pack<Part> squares = by_parts(a, a);
  return {conjugate(a).lanes / (squares.lanes + swapped(squares).lanes)};
}

template <class Part>
KOKKOS_FORCEINLINE_FUNCTION Pack<Part> operator+(Pack<Part> a, Pack<Part> b) {
  return {a.lanes + b.lanes};
}
template <class Part>
KOKKOS_FORCEINLINE_FUNCTION Pack<Part> operator-(Pack<Part> a, Pack<Part> b) {
  return {a.lanes - b.lanes};
}
template <class Part>
KOKKOS_FORCEINLINE_FUNCTION void operator+=(Pack<Part>& a, Pack<Part> b) {
  a.lanes += b.lanes;
}
template <class Part>
KOKKOS_FORCEINLINE_FUNCTION Pack<Part> operator*(Part a, Pack<Part> b) {
  return {a * b.lanes};
}
template <class Part>
KOKKOS_FORCEINLINE_FUNCTION Pack<Part> operator*(Pack<Part> a, Pack<Part> b) {
  const detail::EachLane<Part> each;
  return by_parts(detail::pick<0, 0>(a, each), b) -
         by_parts(conjugate(detail::pick<1, 1>(a, each)), swapped(b));
}
template <class Part>
KOKKOS_FORCEINLINE_FUNCTION Pack<Part> operator*(const Kokkos::complex<Part>& a, Pack<Part> b) {
  return a.real() * b +
         by_parts(spread<Pack<Part>>(Kokkos::complex<Part>(-a.imag(), a.imag())), swapped(b));
}

/// (re, re) if `Which` is 0, and (im, im) if it is 1.
template <int Which, class Part>
KOKKOS_FORCEINLINE_FUNCTION Kokkos::complex<Part> doubled(const Kokkos::complex<Part>& a) {
  const Part part = Which == 0 ? a.real() : a.imag();
  return {part, part};
}
template <int Which, class Part>
KOKKOS_FORCEINLINE_FUNCTION Pack<Part> doubled(Pack<Part> a) {
  return detail::pick<Which, Which>(a, detail::EachLane<Part>());
}

/// A sum of products, which moves numbers between lanes only once, at its end.
template <class Value, bool HasRealFactors>
struct SumOfProducts {
  Value by_real{}, by_imaginary{};

  /// Adds (real + i imaginary) x, where each of the two parts is `doubled`.
  KOKKOS_FORCEINLINE_FUNCTION void add(const Value& real, const Value& imaginary, const Value& x) {
    by_real += by_parts(real, x);
    if (!HasRealFactors) by_imaginary += by_parts(imaginary, x);
  }
  KOKKOS_FORCEINLINE_FUNCTION Value operator()() const {
    return HasRealFactors ? by_real : by_real + swapped(conjugate(by_imaginary));
  }
};

/// The sum of the numbers in a value.
template <class Scalar>
KOKKOS_FORCEINLINE_FUNCTION Scalar total(const Scalar& a) {
  return a;
}
template <class Part>
KOKKOS_FORCEINLINE_FUNCTION Kokkos::complex<Part> total(Pack<Part> a) {
  Part re = 0, im = 0;
  for (int lane = 0; lane < Pack<Part>::lane_count; lane += 2) {
    re += a.lanes[lane];
    im += a.lanes[lane + 1];
  }
  return {re, im};
}

}  // namespace lytikos
