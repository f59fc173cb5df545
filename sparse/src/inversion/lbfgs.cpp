#include "sparse/src/inversion/lbfgs.hpp"

#include <algorithm>

namespace lytikos {
namespace {

constexpr std::size_t most_pairs = 10;
constexpr int most_trials = 6;
/// The largest relative change of any entry, in a step without memory and in any step.
constexpr double first_reach = 0.01, longest_reach = 0.25;
/// Armijo's share of the decrease that the slope promises.
constexpr double sufficient_decrease = 1e-4;

using Entries = std::vector<double>;

}  // namespace

/// The two loops of Nocedal (1980).
Entries BoundedLbfgs::direction_from(const Evaluation& at) const {
  const std::size_t size = at.x.size();
  std::vector<bool> is_free(size);
  for (std::size_t n = 0; n < size; ++n)
    is_free[n] = at.gradient[n] > 0 ? at.x[n] > space_.lowest(n) : at.x[n] < space_.highest(n);
  const auto dot = [&](const Entries& u, const Entries& v) {
    double sum = 0;
    for (std::size_t n = 0; n < size; ++n) sum += is_free[n] ? u[n] * v[n] : 0;
    return comm_.sum(sum);
  };
  const auto scaled = [&](Entries v) {
    for (std::size_t n = 0; n < size; ++n) v[n] *= space_.scale(n);
    return v;
  };
  Entries d(size);
  const auto add = [&](double factor, const Entries& v) {
    for (std::size_t n = 0; n < size; ++n) d[n] += is_free[n] ? factor * v[n] : 0;
  };

  add(-1, at.gradient);
  std::vector<double> curvatures(pairs_.size()), alphas(pairs_.size());
  double scale = 0;
  for (std::size_t k = pairs_.size(); k-- > 0;) {
    const auto& [s, y] = pairs_[k];
    curvatures[k] = dot(s, y);
    if (!(curvatures[k] > 0)) continue;
    if (scale == 0) scale = curvatures[k] / dot(y, scaled(y));
    alphas[k] = dot(s, d) / curvatures[k];
    add(-alphas[k], y);
  }
  d = scaled(std::move(d));
  for (double& entry : d) entry *= scale == 0 ? 1 : scale;
  for (std::size_t k = 0; k < pairs_.size(); ++k) {
    if (curvatures[k] > 0) add(alphas[k] - dot(pairs_[k].y, d) / curvatures[k], pairs_[k].s);
  }

  double reach = 0;
  for (std::size_t n = 0; n < size; ++n)
    reach = larger(reach, std::abs(d[n] / at.x[n % space_.nodes]));
  reach = comm_.max(reach);
  const double allowed = scale == 0 ? first_reach : smaller(reach, longest_reach);
  for (double& entry : d) entry *= reach > 0 ? allowed / reach : 0;
  return d;
}

/// It backs off to the least point of a parabola, within limits.
std::optional<Evaluation> BoundedLbfgs::search_line(const Objective& objective,
                                                    const Evaluation& from,
                                                    const Entries& direction) const {
  double length = 1;
  for (int trial = 0; trial < most_trials; ++trial) {
    Entries x = from.x;
    double slope = 0;
    for (std::size_t n = 0; n < x.size(); ++n) {
      if (direction[n] != 0)
        x[n] = std::clamp(x[n] + length * direction[n], space_.lowest(n), space_.highest(n));
      slope += from.gradient[n] * (x[n] - from.x[n]);
    }
    slope = comm_.sum(slope);
    if (!(slope < 0)) return {};
    std::optional<Evaluation> to = objective(std::move(x));
    if (to && to->value < from.value + sufficient_decrease * slope) return to;
    length *= to ? std::clamp(slope / (2 * (slope + from.value - to->value)), 0.05, 0.5) : 0.25;
  }
  return {};
}

void BoundedLbfgs::remember(const Evaluation& from, const Evaluation& to) {
  CorrectionPair pair{to.x, to.gradient};
  double curvature = 0;
  for (std::size_t n = 0; n < to.x.size(); ++n) {
    pair.s[n] -= from.x[n];
    pair.y[n] -= from.gradient[n];
    curvature += pair.s[n] * pair.y[n];
  }
  if (!(comm_.sum(curvature) > 0)) return;
  if (pairs_.size() == most_pairs) pairs_.pop_front();
  pairs_.push_back(std::move(pair));
}

bool BoundedLbfgs::step(const Objective& objective, Evaluation& at) {
  std::optional<Evaluation> next = search_line(objective, at, direction_from(at));
  if (!next && !pairs_.empty()) {
    pairs_.clear();
    next = search_line(objective, at, direction_from(at));
  }
  if (!next) return false;
  remember(at, *next);
  at = std::move(*next);
  return true;
}

}  // namespace lytikos
