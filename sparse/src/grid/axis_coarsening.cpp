#include "sparse/src/grid/axis_coarsening.hpp"

#include <algorithm>

namespace lytikos {

AxisCoarsening::AxisCoarsening(const Axis& fine, double step, bool backwards)
    : fine_(fine), coarse_{{}, step, fine.halves_cell}, kept_before_{0} {
  const Index size = fine.size();
  std::vector<bool> dropped(size);
  for (Index n = 0; step > fine.step && size > 1 && n < size; ++n) {
    const Index i = backwards ? size - 1 - n : n;
    dropped[i] = std::abs(fine.at(i + 1) - fine.at(i - 1)) <= 1.4 * step;
    n += dropped[i];
  }
  for (Index i = 0; i < size; ++i) kept_before_.push_back(kept_before_[i] + !dropped[i]);
  for (Index i = -1; fine.exists() && i <= size; ++i) {
    if (!drops(i)) coarse_.coordinates.push_back(fine.at(i));
  }
}

std::complex<double> AxisCoarsening::share(Index from, Index to) const {
  const auto scale = std::sqrt(fine_.cell(to)) / std::sqrt(coarse_.cell(kept_before_[from]));
  if (from == to) return scale;
  const Index beyond = 2 * to - from;
  return scale * (fine_.at(beyond) - fine_.at(to)) / (fine_.at(beyond) - fine_.at(from));
}

AxisBlends AxisCoarsening::prolongation() const {
  AxisBlends blends{2};
  for (Index i = 0; i < fine_.size(); ++i) {
    for (const Index side : {-1, 1}) {
      const Index from = drops(i) ? i + side : i;
      const bool counts = drops(i) ? Range{0, fine_.size()}.contains(from) : side < 0;
      blends.nodes.push_back(kept_before_[counts || from == i ? from : i - side]);
      blends.weights.push_back(counts ? share(from, i) : 0);
    }
  }
  return blends;
}

template <class Weight>
AxisBlends AxisCoarsening::around_kept(const Weight& weight) const {
  AxisBlends blends{3};
  for (Index i = 0; i < fine_.size(); ++i) {
    for (Index to = i - 1; !drops(i) && to <= i + 1; ++to) {
      const bool counts = to == i || drops(to);
      blends.nodes.push_back(counts ? to : i);
      blends.weights.push_back(counts ? weight(i, to) : 0);
    }
  }
  return blends;
}

AxisBlends AxisCoarsening::restriction() const {
  return around_kept([&](Index from, Index to) { return share(from, to); });
}

AxisBlends AxisCoarsening::average() const {
  return around_kept([&](Index from, Index to) {
    return (from == to ? 2.0 : 1.0) / (2 + drops(from - 1) + drops(from + 1));
  });
}

}  // namespace lytikos
