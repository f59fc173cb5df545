#include "sparse/src/waves/footprint.hpp"

namespace lytikos {
namespace {

/// Adds up the weights of each unknown among `nodes`, which may be its own mirror image too.
template <class Weights>
void fold_taps(const Taps& taps, const Weights& weights, Range nodes, FastComplex* folded) {
  std::fill_n(folded, most_taps, FastComplex());
  for (int n = 0; n < most_taps; ++n) {
    if (nodes.contains(taps.unknowns[n])) folded[taps.unknowns[n] - nodes.begin] += weights[n];
  }
}

}  // namespace

Footprints::Footprints(const Medium& values, const Discretization& scheme, Range planes)
    : shape_(scheme.shape()),
      has_cells_(scheme.shape().has_cells()),
      planes_(planes),
      axes_{{{scheme, 0}, {scheme, 1}, {scheme, 2}}},
      material_(values, scheme) {}

auto Footprints::taps_at(const Point& point) const -> PointTaps {
  return {axes_[0].at(point[0]), axes_[1].at(point[1]), axes_[2].at(point[2])};
}

Footprint Footprints::plain(const PointTaps& taps) const {
  Footprint footprint{};
  for (int axis = 0; axis < 3; ++axis) {
    Range& nodes = footprint.nodes[axis] = taps[axis].touched();
    if (axis == 0) nodes = {larger(nodes.begin, planes_.begin), smaller(nodes.end, planes_.end)};
    if (nodes.empty()) return {};
    fold_taps(taps[axis], taps[axis].plain, nodes, footprint.weights[axis]);
  }
  return footprint;
}

Extents Footprints::node_on_line(const PointTaps& taps, int axis, int cell) const {
  const auto along = [&](int a) { return taps[a].cells[a == axis ? cell : own_cell]; };
  return material_.node_of(along(0), along(1), along(2));
}

LineOfCells Footprints::line_along(const PointTaps& taps, int axis) {
  LineOfCells line;
  for (int n = 0; n + 1 < most_taps; ++n) line[n] = material_(node_on_line(taps, axis, n));
  return line;
}

Footprint Footprints::plain_at(const Point& point) const {
  return shape_.contains(point) ? plain(taps_at(point)) : Footprint();
}

Footprint Footprints::at(const Point& point) {
  if (!shape_.contains(point)) return {};
  const PointTaps taps = taps_at(point);
  Footprint footprint = plain(taps);
  for (int axis = 0; axis < 3 && !footprint.empty(); ++axis) {
    if (!follows_material(taps[axis])) continue;
    fold_taps(taps[axis], taps[axis].weights_in(line_along(taps, axis)), footprint.nodes[axis],
              footprint.weights[axis]);
  }
  return footprint;
}

/// The weights are analytic in a cell's terms, so a central difference is right to ten digits.
std::vector<FootprintDerivative> Footprints::derivatives_at(const Point& point) {
  if (!shape_.contains(point)) return {};
  const PointTaps taps = taps_at(point);
  const Footprint footprint = plain(taps);
  std::vector<FootprintDerivative> derivatives;
  for (int axis = 0; axis < 3 && !footprint.empty(); ++axis) {
    if (!follows_material(taps[axis])) continue;
    const LineOfCells line = line_along(taps, axis);
    for (int cell = 0; cell + 1 < most_taps; ++cell) {
      const Extents node = node_on_line(taps, axis, cell);
      const HostComplex speed = material_.speed(node);
      const double step = 1e-5 * std::abs(speed);
      const auto weights_at = [&](HostComplex other_speed) {
        LineOfCells changed = line;
        changed[cell] = material_.law(other_speed, material_.density(node));
        return taps[axis].weights_in(changed);
      };
      TapWeights slope = weights_at(speed + step);
      const TapWeights lower = weights_at(speed - step);
      for (int n = 0; n < most_taps; ++n) slope[n] = (slope[n] - lower[n]) / (2 * step);
      derivatives.push_back({axis, node, {}});
      fold_taps(taps[axis], slope, footprint.nodes[axis], derivatives.back().weights);
    }
  }
  return derivatives;
}

}  // namespace lytikos
