// Traits and functions for `float`, `double`, and `Kokkos::complex` of either. Kernels can call all
// of the functions.
#pragma once

#include <cfloat>
#include <cmath>
#include <type_traits>

#include <Kokkos_Core.hpp>

#include <lytikos/core/compat/math.hpp>

namespace lytikos {

/// The types that are related to a scalar type. Use them through `Real`, `Single` and `Double`.
template <class Scalar>
struct ScalarTraits {
  static_assert(std::is_floating_point_v<Scalar>, "use float, double or Kokkos::complex of those");
  using Real = Scalar;
  using Single = float;
  using Double = double;
};
template <class Part>
struct ScalarTraits<Kokkos::complex<Part>> {
  using Real = Part;
  using Single = Kokkos::complex<float>;
  using Double = Kokkos::complex<double>;
};

/// The type of the real part of `Scalar`.
template <class Scalar>
using Real = typename ScalarTraits<Scalar>::Real;

/// The single-precision counterpart of `Scalar`, which is complex if `Scalar` is.
template <class Scalar>
using Single = typename ScalarTraits<Scalar>::Single;

/// The double-precision counterpart of `Scalar`, which is complex if `Scalar` is.
template <class Scalar>
using Double = typename ScalarTraits<Scalar>::Double;

template <class Scalar>
constexpr bool is_complex = !std::is_same_v<Scalar, Real<Scalar>>;

/// Whether `Scalar` is in single precision.
template <class Scalar>
constexpr bool is_single = std::is_same_v<Scalar, Single<Scalar>>;

/// The largest relative rounding error of `Scalar`. It is LAPACK's epsilon, which is half of C++'s.
template <class Scalar>
constexpr double unit_roundoff = (is_single<Scalar> ? FLT_EPSILON : DBL_EPSILON) / 2;

/// The smallest positive normalized number in the precision of `Scalar`.
template <class Scalar>
constexpr double smallest_normal = is_single<Scalar> ? FLT_MIN : DBL_MIN;
constexpr double infinity = HUGE_VAL;

template <class Scalar>
KOKKOS_INLINE_FUNCTION Real<Scalar> real_part(const Scalar& x) {
  if constexpr (is_complex<Scalar>) return x.real();
  else return x;
}

/// Returns the imaginary part of `x`, which is zero for a real `Scalar`.
template <class Scalar>
KOKKOS_INLINE_FUNCTION Real<Scalar> imaginary_part([[maybe_unused]] const Scalar& x) {
  if constexpr (is_complex<Scalar>) return x.imag();
  else return 0;
}

/// Returns the `Scalar` with the given real and imaginary parts. A real `Scalar` drops `imaginary`.
template <class Scalar, class Part>
KOKKOS_INLINE_FUNCTION Scalar make_scalar(Part real, [[maybe_unused]] Part imaginary) {
  if constexpr (is_complex<Scalar>) return Scalar(Real<Scalar>(real), Real<Scalar>(imaginary));
  else return Scalar(real);
}

/// Converts `x` to the scalar type `To`. A real `To` drops the imaginary part.
template <class To, class From>
KOKKOS_INLINE_FUNCTION To scalar_cast(const From& x) {
  return make_scalar<To>(real_part(x), imaginary_part(x));
}

/// Returns the complex conjugate of `x`, or `x` itself if it is real.
template <class Scalar>
KOKKOS_INLINE_FUNCTION Scalar conjugate(const Scalar& x) {
  return make_scalar<Scalar>(real_part(x), -imaginary_part(x));
}

/// Returns |Re x| + |Im x|, the size by which LAPACK chooses pivots.
template <class Scalar>
KOKKOS_INLINE_FUNCTION Real<Scalar> abs1(const Scalar& x) {
  if constexpr (is_complex<Scalar>) return math::fabs(x.real()) + math::fabs(x.imag());
  else return math::fabs(x);
}

/// Returns |x|², without a guard against overflow.
template <class Scalar>
KOKKOS_INLINE_FUNCTION Real<Scalar> squared_modulus(const Scalar& x) {
  return real_part(x) * real_part(x) + imaginary_part(x) * imaginary_part(x);
}

/// Returns |x|. Like `hypot`, it avoids overflow and underflow, but it can be vectorized.
template <class Scalar>
KOKKOS_INLINE_FUNCTION double modulus(const Scalar& x) {
  if constexpr (is_complex<Scalar>) {
    const double size = abs1(x);
    const double scale = size > 0x1p500 ? 0x1p-600 : size < 0x1p-500 ? 0x1p600 : 1;
    const double re = scale * x.real(), im = scale * x.imag();
    return math::sqrt(re * re + im * im) / scale;
  } else {
    return abs1(x);
  }
}

/// Returns zero if `x` is finite, and NaN otherwise. Adding the result to a sum marks the sum as
/// containing a term that is not finite.
template <class Scalar>
KOKKOS_INLINE_FUNCTION Real<Scalar> nan_unless_finite(const Scalar& x) {
  return real_part(x) * 0 + imaginary_part(x) * 0;
}

/// Returns whether `x` has neither a NaN nor an infinity in any part.
template <class Scalar>
KOKKOS_INLINE_FUNCTION bool is_finite(const Scalar& x) {
  return nan_unless_finite(x) == 0;
}

/// Returns `size`, or infinity if it is NaN, so that taking a maximum cannot lose a NaN.
template <class Size>
KOKKOS_INLINE_FUNCTION Size nan_as_infinity(Size size) {
  return size < Size(infinity) ? size : Size(infinity);
}

/// Divides many numbers by one value. It multiplies by the reciprocal where that neither overflows
/// nor loses digits, and divides otherwise.
template <class Scalar>
struct Divisor {
  Scalar value = 1;
  bool has_reciprocal = true;
  Scalar reciprocal = 1;

  Divisor() = default;
  KOKKOS_INLINE_FUNCTION explicit Divisor(const Scalar& x)
      : value(x),
        has_reciprocal(abs1(x) >= smallest_normal<Scalar> &&
                       abs1(x) * smallest_normal<Scalar> <= 1),
        reciprocal(has_reciprocal ? Scalar(1) / x : Scalar(0)) {}

  /// Returns `x` / `value`.
  KOKKOS_INLINE_FUNCTION Scalar divide(const Scalar& x) const {
    return has_reciprocal ? x * reciprocal : x / value;
  }
};

}  // namespace lytikos
