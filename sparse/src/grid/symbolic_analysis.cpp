#include "sparse/src/grid/symbolic_analysis.hpp"

#include <cmath>

namespace lytikos {
namespace {

using Levels = std::vector<StackRoom<double>>;

void add_beneath(Levels& levels, const Levels& of_half) {
  levels.resize(larger(levels.size(), of_half.size() + 1));
  for (std::size_t depth = 0; depth < of_half.size(); ++depth)
    levels[depth + 1] = levels[depth + 1] + of_half[depth];
}

}  // namespace

const SymbolicAnalysis::Tally& SymbolicAnalysis::of(const Cuboid& box) {
  std::array<Index, 6> shape{};
  for (int axis = 0; axis < 3 && box.size() > 0; ++axis) {
    const Range side = box.sides[axis];
    shape[axis] = side.size();
    shape[3 + axis] = 2 * (side.begin == 0) + (side.end == grid_[axis]);
  }
  const auto [place, is_new] = by_shape_.try_emplace(shape);
  Tally& tally = place->second;
  if (!is_new || box.size() == 0) return tally;

  const Cut cut = cut_of(box);
  const double s = cut.separator.size(), b = box.boundary_size(grid_);
  const Tally &first = of(cut.halves[0]), &second = of(cut.halves[1]);
  tally.fronts = 1 + first.fronts + second.fronts;
  tally.rows = s + b + first.rows + second.rows;
  tally.factor_entries = (s + b) * s + first.factor_entries + second.factor_entries;
  tally.products = blocking_.products(s, b) + first.products + second.products;
  const bool is_compressed = blocking_.compresses(s, b);
  tally.compressed_entries =
      (is_compressed ? (s + b) * s : 0) + first.compressed_entries + second.compressed_entries;
  tally.compressed_panels = (is_compressed ? std::ceil(s / blocking_.panel) : 0) +
                            first.compressed_panels + second.compressed_panels;
  tally.held = {StackRoom<double>::held(s, b, blocking_.strip(static_cast<Index>(b)))};
  tally.scratch = {StackRoom<double>::scratch(s, b, blocking_.panel, is_compressed)};

  const bool by_levels = box.size() <= blocking_.batch_pivots;
  const auto of_halves = [&](double Tally::*count) {
    return by_levels ? larger(first.*count, second.*count) : first.*count + second.*count;
  };
  tally.steps = 1 + of_halves(&Tally::steps);
  tally.panels = std::ceil(s / blocking_.panel) + of_halves(&Tally::panels);
  if (!by_levels) {
    tally.peak = first.peak;
    tally.peak.cover(first.held[0] + second.peak);
    tally.peak.cover(first.held[0] + second.held[0] + tally.held[0] + tally.scratch[0]);
    return tally;
  }
  for (const Tally* half : {&first, &second}) {
    add_beneath(tally.held, half->held);
    add_beneath(tally.scratch, half->scratch);
  }
  for (std::size_t depth = 0; depth + 1 < tally.held.size(); ++depth)
    tally.peak.cover(tally.held[depth] + tally.scratch[depth] + tally.held[depth + 1]);
  return tally;
}

}  // namespace lytikos
