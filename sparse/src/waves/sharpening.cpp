#include "sparse/src/waves/sharpening.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

#include "sparse/src/waves/cut_nodes.hpp"

namespace lytikos {
namespace {

/// The factors of the few nodes that have any, row by row.
class Factors {
 public:
  struct OfNode {
    Index k;
    double speed = 1, density = 1;
  };

  Factors(const Medium& model, Range planes)
      : first_(planes.begin), ny_(model.nodes[1]), row_starts_(planes.size() * ny_ + 1) {
    for_each_changed_node(model, planes, [&](const ChangedNode& changed) {
      if (changed.log_factor.kappa == 0 && changed.log_factor.buoyancy == 0) return;
      const auto [i, j, k] = changed.node;
      nodes_.push_back({k, changed.speed_factor(), std::exp(-changed.log_factor.buoyancy)});
      ++row_starts_[row(i, j) + 1];
    });
    std::partial_sum(row_starts_.begin(), row_starts_.end(), row_starts_.begin());
  }

  bool empty() const { return nodes_.empty(); }

  OfNode operator()(Index i, Index j, Index k) const {
    const auto end = nodes_.begin() + row_starts_[row(i, j) + 1];
    const auto found = std::partition_point(nodes_.begin() + row_starts_[row(i, j)], end,
                                            [k](const OfNode& node) { return node.k < k; });
    return found != end && found->k == k ? *found : OfNode{k};
  }

 private:
  Index row(Index i, Index j) const { return (i - first_) * ny_ + j; }

  Index first_, ny_;
  std::vector<Index> row_starts_;
  std::vector<OfNode> nodes_;
};

/// A sharpened speed changes by `factor` δc + `speed` Σ Re(weight δc at the term's node).
struct SpeedDerivative {
  struct Term {
    Index place;
    std::complex<double> weight;
  };

  SpeedDerivative(const Medium& model, Range read, const ChangedNode& changed)
      : factor(changed.speed_factor()), speed(factor * std::apply(model.speed, changed.node)) {
    const auto add = [&](const Extents& node, double of_gain) {
      const std::complex<double> c = std::apply(model.speed, node);
      const double density = model.density ? std::apply(model.density, node) : 1;
      if (of_gain != 0) {
        terms.push_back({place_of(model, read.begin, node),
                         of_gain / changed.own.kappa / density / (c * c * c)});
      }
    };
    add(changed.node, -changed.log_factor.kappa);
    for (const Cut& cut : changed.cuts) {
      for (std::size_t n = 0; n < cut.nodes.size(); ++n)
        add(cut.nodes[n], cut.sign * flux_derivative(cut.kappa, n));
    }
  }

  double factor;
  std::complex<double> speed;
  std::vector<Term> terms;
};

}  // namespace

Range planes_sharpened(const Medium& model, Range planes) { return widened(model, planes, 3); }

Medium sharpened(const Medium& model, Range planes) {
  const auto factors = std::make_shared<const Factors>(model, planes);
  Medium sharp = model;
  if (factors->empty()) return sharp;
  sharp.speed = [factors, speed = model.speed](Index i, Index j, Index k) {
    return (*factors)(i, j, k).speed * speed(i, j, k);
  };
  if (model.density) {
    sharp.density = [factors, density = model.density](Index i, Index j, Index k) {
      return (*factors)(i, j, k).density * density(i, j, k);
    };
  }
  return sharp;
}

SpeedChanges sharpened_change(const Medium& model, Range planes, const SpeedChanges& change) {
  const Range read = planes_sharpened(model, planes);
  SpeedChanges result(change.begin() + place_of(model, read.begin, {planes.begin, 0, 0}),
                      change.begin() + place_of(model, read.begin, {planes.end, 0, 0}));
  for_each_changed_node(model, planes, [&](const ChangedNode& changed) {
    const SpeedDerivative derivative(model, read, changed);
    std::complex<double>& own = result[place_of(model, planes.begin, changed.node)];
    own *= derivative.factor;
    for (const auto& [place, weight] : derivative.terms)
      own += derivative.speed * (weight * change[place]).real();
  });
  return result;
}

SpeedChanges derivatives_before_sharpening(const Medium& model, Range planes,
                                           const SpeedChanges& derivatives) {
  const Range read = planes_sharpened(model, planes);
  SpeedChanges result(read.size() * model.nodes[1] * model.nodes[2]);
  std::copy(derivatives.begin(), derivatives.end(),
            result.begin() + place_of(model, read.begin, {planes.begin, 0, 0}));
  for_each_changed_node(model, planes, [&](const ChangedNode& changed) {
    const SpeedDerivative derivative(model, read, changed);
    const std::complex<double> own = derivatives[place_of(model, planes.begin, changed.node)];
    result[place_of(model, read.begin, changed.node)] += (derivative.factor - 1) * own;
    for (const auto& [place, weight] : derivative.terms)
      result[place] += (own * derivative.speed).real() * weight;
  });
  return result;
}

}  // namespace lytikos
