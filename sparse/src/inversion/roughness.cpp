#include "sparse/src/inversion/roughness.hpp"

#include <algorithm>
#include <numeric>

#include "sparse/src/grid/add_planes.hpp"

namespace lytikos {

Roughness::Roughness(const WaveModel& model, const std::vector<double>& start,
                     const InversionOptions& options)
    : model_(model),
      start_(start),
      parts_(options.unknowns == Unknowns::speed_and_absorption ? 2 : 1),
      smoothing_(options.smoothing),
      total_variation_(options.total_variation) {
  const Medium& shape = model.shape();
  const Point sides = shape.sides();
  const double mean =
      model.comm().sum(std::accumulate(start.begin(), start.begin() + start.size() / parts_, 0.0)) /
      (1.0 * shape.nodes[0] * shape.nodes[1] * shape.nodes[2]);
  for (int axis = 0; axis < 3; ++axis) {
    if (shape.has_axis(axis))
      factors_[axis] = *std::max_element(sides.begin(), sides.end()) / shape.spacing[axis] / mean;
  }
  // A thousandth from one node to the next.
  corner_ = 1e-3 * mean * *std::max_element(factors_.begin(), factors_.end());
}

template <class Penalty>
void Roughness::add_term(double weight, const std::vector<double>& values, const Penalty& penalty,
                         Evaluation& at, std::size_t first) const {
  const Extents& n = model_.shape().nodes;
  const Extents strides{n[1] * n[2], n[2], 1};
  const Range own = model_.even_share(), wider{own.begin, smaller(own.end + !own.empty(), n[0])};
  const std::vector<double> m = add_planes(model_.comm(), strides[0], values, own, wider);
  std::vector<double> derivatives(m.size());
  weight /= 1.0 * n[0] * strides[0];
  double sum = 0;
  for (Index here = 0; here < own.size() * strides[0]; ++here) {
    const Extents node{own.begin + here / strides[0], here / n[2] % n[1], here % n[2]};
    Point rise{};
    for (int axis = 0; axis < 3; ++axis) {
      if (node[axis] + 1 < n[axis])
        rise[axis] = factors_[axis] * (m[here + strides[axis]] - m[here]);
    }
    const auto [value, slope] = penalty(rise[0] * rise[0] + rise[1] * rise[1] + rise[2] * rise[2]);
    sum += weight * value;
    for (int axis = 0; axis < 3; ++axis) {
      if (rise[axis] == 0) continue;
      const double pull = weight * slope * 2 * rise[axis] * factors_[axis];
      derivatives[here + strides[axis]] += pull;
      derivatives[here] -= pull;
    }
  }
  at.value += model_.comm().sum(sum);
  derivatives = add_planes(model_.comm(), strides[0], derivatives, wider, own);
  for (std::size_t here = 0; here < derivatives.size(); ++here)
    at.gradient[first + here] += derivatives[here];
}

void Roughness::add_to(Evaluation& at) const {
  const auto half = [](double square) { return std::pair(square / 2, 0.5); };
  const auto rounded_length = [&](double square) {
    const double length = std::sqrt(square + corner_ * corner_);
    return std::pair(length - corner_, length > 0 ? 0.5 / length : 0);
  };
  for (int part = 0; part < parts_; ++part) {
    const std::size_t size = start_.size() / parts_, first = part * size;
    std::vector<double> values(at.x.begin() + first, at.x.begin() + first + size);
    if (total_variation_ > 0) add_term(total_variation_, values, rounded_length, at, first);
    for (std::size_t n = 0; n < size; ++n) values[n] -= start_[first + n];
    if (smoothing_ > 0) add_term(smoothing_, values, half, at, first);
  }
}

}  // namespace lytikos
