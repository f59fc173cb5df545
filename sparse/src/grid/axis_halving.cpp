#include "sparse/src/grid/axis_halving.hpp"

#include <algorithm>
#include <cmath>

namespace lytikos {

AxisHalving::AxisHalving(const Axis& fine, bool halves)
    : kept_{-1},
      walls_{fine.halves_cell[0] ? -0.5 : -1, fine.size() - (fine.halves_cell[1] ? 0.5 : 0)} {
  constexpr double longest_pair = 2.15;
  while (kept_.back() < fine.size()) {
    const Index i = kept_.back();
    const bool joins = halves && fine.size() >= 4 && i >= walls_[0] && i + 2 <= walls_[1] &&
                       std::abs(fine.at(i + 2) - fine.at(i)) <= longest_pair * fine.step;
    kept_.push_back(i + (joins ? 2 : 1));
  }
}

Index AxisHalving::kept_before(Index i) const {
  return std::lower_bound(kept_.begin() + 1, kept_.end(), i) - (kept_.begin() + 1);
}

AxisTaps AxisHalving::prolongation() const {
  struct Support {
    double place;
    Index node;
    double sign;
  };
  const auto support = [&](Index n) -> Support {
    if (Range{0, size()}.contains(n)) return {static_cast<double>(fine_node(n)), n, 1};
    const double wall = walls_[n < 0 ? 0 : 1];
    if (n == -1 || n == size()) return {wall, 0, 0};
    const Index image = n < 0 ? -2 - n : 2 * size() - n;
    return {2 * wall - fine_node(image), image, -1};
  };
  AxisTaps taps(kept_.back());
  for (Index i = 0; i < kept_.back(); ++i) {
    const Index after = kept_before(i);
    const Range around =
        fine_node(after) == i ? Range{after, after + 1} : Range{after - 3, after + 3};
    for (Index n = around.begin; n < around.end; ++n) {
      auto [place, node, weight] = support(n);
      for (Index other = around.begin; other < around.end; ++other)
        weight *= other == n ? 1 : (i - support(other).place) / (place - support(other).place);
      if (weight != 0) taps[i].push_back({static_cast<int>(node), static_cast<float>(weight)});
    }
  }
  return taps;
}

AxisTaps AxisHalving::restriction() const {
  AxisTaps taps(size());
  int i = 0;
  for (const std::vector<Tap>& of_fine_node : prolongation()) {
    for (const Tap& tap : of_fine_node) taps[tap.node].push_back({i, tap.weight});
    ++i;
  }
  return taps;
}

double AxisHalving::gain(double phase) {
  return 0.5 + (150 * std::cos(phase) - 25 * std::cos(3 * phase) + 3 * std::cos(5 * phase)) / 256;
}

}  // namespace lytikos
