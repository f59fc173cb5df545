// What scatters a wave is the part of the compressibility κ = 1 / ρc², of 1 / ρ and of ln ρ that
// the new grid can hold. So each jump in those is spread over the nearest faces of the new cells,
// by the weights of a sharp interpolation. A jump on a face stays as it is, and any other reflects
// as it did. A mean over each cell would weaken every reflection. The result rings beside a strong
// jump, and is kept near that mean. The new speed comes from κ and 1 / ρ, as a wave along an
// interface sees it; so it stays between the speeds on both sides.
#pragma once

#include <map>

#include <lytikos/sparse/material.hpp>

namespace lytikos {

/// As a share of the mean.
constexpr double most_ringing = 0.3;

struct FilterTap {
  Index node;
  double sharp, mean;
};

/// For node n of the grid. The model continues beyond its faces.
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
  SharpAndMean<double> buoyancy, log_density, density;
  /// That of the slowest speed, or zero if that is not known.
  double squared_slowness = 0;

  void add(const FilterTap& tap, const Filtered& other) {
    kappa.add(tap, other.kappa);
    buoyancy.add(tap, other.buoyancy);
    log_density.add(tap, other.log_density);
    density.add(tap, other.density);
  }

  /// It lies between the densities that waves along and across thin beds meet.
  double typical_density() const { return std::exp(log_density.within(most_ringing)); }

  /// In fast material κ may ring as far as in the slowest, and so become negative. A tighter bound
  /// would make a slow bed thicker.
  double leeway_of_kappa() const {
    return most_ringing * std::max(std::abs(kappa.mean), buoyancy.mean * squared_slowness);
  }
  std::complex<double> bounded_kappa() const { return kappa.within(leeway_of_kappa()); }
  /// Ringing must not amplify waves. In a metal the real part is negative.
  double least_imaginary_kappa() const { return std::abs(kappa.mean.imag()) / 2; }
  std::complex<double> final_kappa() const {
    const std::complex<double> bounded = bounded_kappa();
    // The trace of loss gives a negative κ a speed with a positive real part.
    return {bounded.real(),
            std::max({bounded.imag(), least_imaginary_kappa(), -1e-14 * bounded.real()})};
  }
  std::complex<double> speed() const {
    const std::complex<double> slowness =
        std::sqrt(final_kappa() / buoyancy.within(most_ringing * buoyancy.mean));
    return std::conj(slowness) / std::norm(slowness);
  }
};

/// Filters a model onto a grid, whose planes must be asked for in rising order.
class AveragedPlanes {
 public:
  using Filters = std::array<std::vector<std::vector<FilterTap>>, 3>;

  AveragedPlanes(const Medium& model, const Medium& grid);

  /// The nodes of plane i, in C order.
  std::vector<Filtered> operator()(Index i);

 private:
  const Medium &model_, &grid_;
  Filters filters_;
  /// The model's planes, filtered along z and y.
  std::map<Index, std::vector<Filtered>> in_reach_;
};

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
  AveragedPlanes::Filters filters_;
  /// Of κ by the speed, on the model.
  Numbers kappa_derivatives_;
  std::vector<Filtered> nodes_;
};

}  // namespace lytikos
