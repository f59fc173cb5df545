#include <algorithm>

#include <lytikos/core/scalar.hpp>
#include <lytikos/sparse/misfit.hpp>

#include "sparse/src/kernels/host_numbers.hpp"

namespace lytikos {
namespace {

using Data = ShotFit::Data;

/// ½ r² up to the threshold, and a straight line beyond.
struct HuberLoss {
  double threshold = infinity;

  double operator()(double r) const {
    return r <= threshold ? r * r / 2 : threshold * (r - threshold / 2);
  }
  double slope_over(double r) const { return r <= threshold ? 1 : threshold / r; }
};

/// It depends on the observed data alone, so that the misfit is a fixed function of the model.
HuberLoss loss_for(const Data& d) {
  std::vector<double> sizes;
  for (const HostComplex value : d) {
    if (value != 0.0) sizes.push_back(std::abs(value));
  }
  if (sizes.empty()) return {};
  const auto middle = sizes.begin() + sizes.size() / 2;
  std::nth_element(sizes.begin(), middle, sizes.end());
  return {*middle / 2};
}

/// Returns the α with the least loss of α u − d, by iteratively reweighted least squares.
HostComplex best_amplitude(const HuberLoss& loss, const Data& u, const Data& d) {
  constexpr int most_steps = 1000;
  HostComplex alpha = 0;
  for (int step = 0; step < most_steps; ++step) {
    HostComplex product = 0;
    double square = 0;
    for (std::size_t n = 0; n < u.size(); ++n) {
      const double share = loss.slope_over(std::abs(alpha * u[n] - d[n]));
      product += share * std::conj(u[n]) * d[n];
      square += share * std::norm(u[n]);
    }
    if (!(square > 0)) return 1;
    const HostComplex last = std::exchange(alpha, product / square);
    if (std::abs(alpha - last) <= 1e-13 * std::abs(alpha)) break;
  }
  return alpha;
}

}  // namespace

/// A best amplitude adds nothing to the derivatives, since the misfit is stationary in it.
ShotFit::ShotFit(MisfitKind kind, const Data& u, const Data& d, const std::vector<double>& weights,
                 bool estimates_amplitude)
    : derivatives(u.size()) {
  // Each computed value is a multiple of its u. Without phases, that factor turns u onto the real
  // axis.
  Data factors(u.size()), computed(u.size()), observed(u.size());
  for (std::size_t n = 0; n < u.size(); ++n) {
    const double w = weights.empty() ? 1 : weights[n], size = std::abs(u[n]);
    const bool has_phase = kind != MisfitKind::intensity;
    factors[n] = has_phase ? w : size > 0 ? w * std::conj(u[n]) / size : 0;
    computed[n] = factors[n] * u[n];
    observed[n] = w * (has_phase ? d[n] : std::abs(d[n]));
  }
  const HuberLoss loss = kind == MisfitKind::huber ? loss_for(observed) : HuberLoss();
  if (estimates_amplitude) amplitude = best_amplitude(loss, computed, observed);
  for (std::size_t n = 0; n < u.size(); ++n) {
    const HostComplex r = amplitude * computed[n] - observed[n];
    misfit += loss(std::abs(r));
    energy += loss(std::abs(observed[n]));
    derivatives[n] = loss.slope_over(std::abs(r)) * std::conj(r) * amplitude * factors[n];
  }
}

}  // namespace lytikos
