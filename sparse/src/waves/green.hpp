// The field of a unit point source in a uniform medium. Kernels may evaluate it.
#pragma once

#include <lytikos/core/compat/math.hpp>
#include <lytikos/sparse/medium.hpp>

#include "sparse/src/kernels/host_numbers.hpp"

namespace lytikos {

KOKKOS_INLINE_FUNCTION FastComplex exp_i(const FastComplex& phase) {
  const double size = phase.imag() == 0 ? 1 : math::exp(-phase.imag());
  return {size * math::cos(phase.real()), size * math::sin(phase.real())};
}

/// Gives exp(ikr) / 4πr, or in 2D (i/4) H₀(kr). Within `core` steps of the source it has its value
/// at a quarter of a step, which is about what a grid gives at a source.
class GreenFunction {
 public:
  GreenFunction(const Medium& medium, HostComplex speed, double frequency, double core = 0.25)
      : planar_(medium.planar),
        core_(core * medium.finest_step()),
        quarter_step_(medium.finest_step() / 4) {
    const HostComplex k = medium.angular(frequency) / speed, i(0, 1);
    constexpr double euler_gamma = 0.57721566490153286;
    k_ = k;
    series_constant_ = std::log(k / 2.0) + euler_gamma - i * math::pi / 2.0;
    far_factor_ = std::sqrt(i / (8 * math::pi * k));
    far_ratio_ = -i / (8.0 * k);
  }

  KOKKOS_FUNCTION FastComplex operator()(double x, double y, double z) const {
    const double distance = math::sqrt(x * x + (planar_ ? 0 : y * y) + z * z),
                 r = distance < core_ ? quarter_step_ : distance;
    if (!planar_) return exp_i(k_ * r) / (4 * math::pi * r);
    return squared_modulus(k_) * r * r < 12 * 12 ? power_series(r) : asymptotic_series(r);
  }

 private:
  /// Sums J₀ and Y₀ together.
  KOKKOS_FUNCTION FastComplex power_series(double r) const {
    const FastComplex ratio = k_ * k_ * (-r * r / 4);
    FastComplex term = 1, factor = series_constant_ + math::log(r), sum = factor;
    for (int m = 1; abs1(term) > 1e-17; ++m) {
      term *= ratio * (1.0 / (m * m));
      factor -= 1.0 / m;
      sum += term * factor;
    }
    return sum / (-2 * math::pi);
  }

  /// Hankel's expansion, whose terms fall up to number 2|kr|.
  KOKKOS_FUNCTION FastComplex asymptotic_series(double r) const {
    const FastComplex ratio = far_ratio_ / r;
    FastComplex term = 1, sum = 1;
    for (int m = 1; m < 24 && abs1(term) > 1e-11; ++m) {
      term *= ratio * ((2 * m - 1.0) * (2 * m - 1) / m);
      sum += term;
    }
    return far_factor_ * exp_i(k_ * r) * sum / math::sqrt(r);
  }

  bool planar_;
  double core_, quarter_step_;
  FastComplex k_, series_constant_, far_factor_, far_ratio_;
};

}  // namespace lytikos
