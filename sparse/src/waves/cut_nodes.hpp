// Finds the nodes of a model that an interface cuts, and what each moves between its neighbours.
#pragma once

#include <cmath>
#include <functional>
#include <vector>

#include <lytikos/sparse/medium.hpp>

namespace lytikos {

/// Five nodes along an axis, and then the middle one's four neighbours across that axis.
template <class Value>
using Star = std::array<Value, 9>;

/// The real part of 1 / ρc², and 1 / ρ.
struct Properties {
  double kappa, buoyancy;
};

/// A cut node beside the node at hand, which gains `sign` times its flux.
struct Cut {
  double sign;
  Star<Extents> nodes;
  Star<double> kappa, buoyancy;
};

/// A node whose neighbours are cut, and the logarithms of the factors that it takes.
struct ChangedNode {
  Extents node;
  Properties own;
  std::vector<Cut> cuts;
  Properties log_factor;

  double speed_factor() const { return std::exp((log_factor.buoyancy - log_factor.kappa) / 2); }
};

/// Returns `planes` with so many more of the model's planes on each side.
Range widened(const Medium& model, Range planes, Index by);

/// Returns a node's place in an array over the planes from `first` on.
inline Index place_of(const Medium& model, Index first, const Extents& node) {
  return ((node[0] - first) * model.nodes[1] + node[1]) * model.nodes[2] + node[2];
}

/// Calls `visit` with each ChangedNode of `planes`, in C order. It reads three planes beyond them.
void for_each_changed_node(const Medium& model, Range planes,
                           const std::function<void(const ChangedNode&)>& visit);

/// Returns the derivative of a cut's flux by its value number `n`.
double flux_derivative(const Star<double>& values, std::size_t n);

}  // namespace lytikos
