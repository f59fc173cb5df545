// What scatters a wave is the part of the compressibility κ = 1 / ρc², of 1 / ρ and of ln ρ that
// the new grid can hold, so they go through a sharp low-pass filter. A mean over each cell would
// weaken every reflection. The filter rings at a strong jump, and is kept near that mean. The new
// speed comes from κ and 1 / ρ, as a wave along an interface sees it; so it stays between the
// speeds on both sides.
#pragma once

#include <lytikos/sparse/material.hpp>

namespace lytikos {

/// As a share of the mean.
constexpr double most_ringing = 0.3;

struct FilterTap {
  Index node;
  double sharp, mean;
};

/// For node n of the grid. The model continues beyond its faces. For a finer grid, its cells are
/// cut into equal parts, which keeps a jump sharp.
std::vector<FilterTap> filter_taps(const Medium& model, const Medium& grid, int axis, Index n);

template <class Value>
struct SharpAndMean {
  Value sharp = 0, mean = 0;

  void add(const FilterTap& tap, const SharpAndMean& other) {
    sharp += tap.sharp * other.sharp;
    mean += tap.mean * other.mean;
  }
  /// The sharp value, but no further than `leeway` from the mean.
  Value within(double leeway) const {
    const Value ringing = sharp - mean;
    return std::norm(ringing) > leeway * leeway ? mean + ringing * (leeway / std::abs(ringing))
                                                : sharp;
  }
};

struct Filtered {
  SharpAndMean<std::complex<double>> kappa;
  SharpAndMean<double> buoyancy, log_density;

  void add(const FilterTap& tap, const Filtered& other) {
    kappa.add(tap, other.kappa);
    buoyancy.add(tap, other.buoyancy);
    log_density.add(tap, other.log_density);
  }

  /// κ near its mean.
  std::complex<double> bounded_kappa() const {
    return kappa.within(most_ringing * std::abs(kappa.mean));
  }
  /// Ringing must not amplify waves. In a metal the real part is negative.
  double least_imaginary_kappa() const { return std::abs(kappa.mean.imag()) / 2; }
  std::complex<double> final_kappa() const {
    const std::complex<double> bounded = bounded_kappa();
    return {bounded.real(), std::max(bounded.imag(), least_imaginary_kappa())};
  }
  std::complex<double> speed() const {
    const std::complex<double> slowness =
        std::sqrt(final_kappa() / buoyancy.within(most_ringing * buoyancy.mean));
    return std::conj(slowness) / std::norm(slowness);
  }
};

/// Visits the nodes of some `planes` of the grid, in C order.
void for_each_filtered(const Medium& model, const Medium& grid, Range planes,
                       const std::function<void(const Filtered&)>& visit);

/// The derivative of averaged_onto's speeds by those of the model's planes_averaged(). The bounds
/// make it linear over the reals alone.
class AveragingDerivatives {
 public:
  using Numbers = std::vector<std::complex<double>>;

  AveragingDerivatives(const Medium& model, const Medium& grid, Range planes);

  Numbers apply(const Numbers& change) const;
  /// For the product Re Σ h δc.
  Numbers apply_transpose(const Numbers& derivatives) const;

 private:
  using Pair = SharpAndMean<std::complex<double>>;
  /// From the extents of the model to those of the grid, or back, one axis at a time.
  std::vector<Pair> filtered(std::vector<Pair> values, bool transposed) const;

  Extents model_extents_;
  std::array<std::vector<std::vector<FilterTap>>, 3> filters_;
  /// Of κ by the speed, on the model.
  Numbers kappa_derivatives_;
  std::vector<Filtered> nodes_;
};

}  // namespace lytikos
