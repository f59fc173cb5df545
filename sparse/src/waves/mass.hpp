// What stands for (kh)² on the diagonal, as a function of the speed. Kernels may call all of it.
#pragma once

#include <lytikos/core/scalar.hpp>

namespace lytikos {

/// A series in k² without a constant term. The default is k² itself.
struct MassSeries {
  using Complex = Kokkos::complex<double>;
  static constexpr int most_terms = 16;

  int count = 1;
  double terms[most_terms] = {1};

  KOKKOS_INLINE_FUNCTION Complex operator()(Complex square) const {
    Complex sum = 0;
    for (int n = count; n > 0; --n) sum = (sum + terms[n - 1]) * square;
    return sum;
  }
  /// The first derivative by k².
  KOKKOS_INLINE_FUNCTION Complex derivative(Complex square) const {
    Complex sum = 0;
    for (int n = count; n > 0; --n) sum = sum * square + n * terms[n - 1];
    return sum;
  }
  /// The second derivative by k².
  KOKKOS_INLINE_FUNCTION Complex curvature(Complex square) const {
    Complex sum = 0;
    for (int n = count; n > 1; --n) sum = sum * square + n * (n - 1) * terms[n - 1];
    return sum;
  }
};

/// The mass at one frequency. A function whose name ends in `derivative` is a derivative by the
/// speed.
struct MassOfSpeed {
  using Complex = MassSeries::Complex;

  double omega_h;
  MassSeries series;
  /// The imaginary part of the frequency over its real part.
  double damping = 0;

  /// Returns (kh)².
  KOKKOS_INLINE_FUNCTION Complex squared_wavenumber(Complex speed) const {
    const Complex ratio = speed / omega_h,
                  kh = Complex(1, damping) * conjugate(ratio) / squared_modulus(ratio);
    return kh * kh;
  }
  KOKKOS_INLINE_FUNCTION Complex squared_wavenumber_derivative(Complex speed) const {
    return -2.0 * squared_wavenumber(speed) * conjugate(speed) / squared_modulus(speed);
  }

  KOKKOS_INLINE_FUNCTION Complex mass(Complex speed) const {
    return series(squared_wavenumber(speed));
  }
  KOKKOS_INLINE_FUNCTION Complex mass_derivative(Complex speed) const {
    return series.derivative(squared_wavenumber(speed)) * squared_wavenumber_derivative(speed);
  }

  /// With this mass, waves would be too strong by 1 / g². Returns g².
  KOKKOS_INLINE_FUNCTION Complex squared_gain(Complex speed) const {
    return series.derivative(squared_wavenumber(speed));
  }
  KOKKOS_INLINE_FUNCTION Complex log_gain_derivative(Complex speed) const {
    const Complex square = squared_wavenumber(speed);
    return series.curvature(square) / (2.0 * series.derivative(square)) *
           squared_wavenumber_derivative(speed);
  }
};

}  // namespace lytikos
