#include "sparse/src/direct/analysis/pivot_order.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "sparse/src/direct/analysis/saddle_point.hpp"

namespace lytikos {
namespace {

/// The product of two scale factors must be a normal number too.
short exponent_near(double logarithm) {
  return static_cast<short>(std::lround(std::clamp(logarithm, -511.0, 511.0)));
}

PivotOrder unmoved(std::size_t n) {
  PivotOrder pivots{std::vector<int>(n), {}, {}, std::vector<int>(n, -1)};
  std::iota(pivots.unknowns_of_rows.begin(), pivots.unknowns_of_rows.end(), 0);
  return pivots;
}

}  // namespace

PivotOrder PivotOrder::by_diagonal(const std::vector<float>& diagonal) {
  PivotOrder pivots = unmoved(diagonal.size());
  for (const float size : diagonal) pivots.row_exponents.push_back(exponent_near(-size / 2));
  pivots.column_exponents = pivots.row_exponents;
  return pivots;
}

std::optional<PivotOrder> PivotOrder::for_weak_diagonal(const Pattern& pattern,
                                                        const std::vector<float>& sizes,
                                                        const std::vector<float>& diagonal,
                                                        bool mirrored) {
  std::optional<Matching> found = pairs_of_saddle_point(pattern, sizes, diagonal);
  const bool keeps_rows = mirrored || found;
  if (!found) found = best_matching(pattern, sizes);
  if (!found) return {};
  const Matching& matching = *found;
  const auto n = static_cast<int>(diagonal.size());
  PivotOrder pivots = unmoved(n);
  // A common factor may pass from the rows to the columns, which keeps both within their range.
  double shift = 0;
  for (int i = 0; i < n; ++i)
    shift += (matching.row_scales[i] - matching.column_scales[i]) / (2.0 * n);
  for (int i = 0; i < n; ++i) {
    const double row = matching.row_scales[i] - shift, column = matching.column_scales[i] + shift;
    pivots.row_exponents.push_back(exponent_near(mirrored ? (row + column) / 2 : row));
    pivots.column_exponents.push_back(exponent_near(mirrored ? (row + column) / 2 : column));
  }
  if (!keeps_rows) {
    pivots.unknowns_of_rows = matching.columns;
    return pivots;
  }

  const auto strength = [&](int i) {
    return double{diagonal[i]} + pivots.row_exponents[i] + pivots.column_exponents[i];
  };
  const auto pair_up = [&](int i, int partner) {
    if (strength(i) < -6) pivots.partners[i] = partner;
  };
  std::vector<bool> is_seen(n);
  for (int first = 0; first < n; ++first) {
    std::vector<int> cycle;
    for (int i = first; !is_seen[i]; i = matching.columns[i]) is_seen[cycle.emplace_back(i)] = true;
    // An odd cycle leaves its strongest unknown single.
    const auto strongest = std::max_element(
        cycle.begin(), cycle.end(), [&](int a, int b) { return strength(a) < strength(b); });
    std::rotate(cycle.begin(), strongest, cycle.end());
    for (std::size_t at = cycle.size() % 2; at < cycle.size(); at += 2) {
      pair_up(cycle[at], cycle[at + 1]);
      pair_up(cycle[at + 1], cycle[at]);
    }
  }
  return pivots;
}

void PivotOrder::set_order(const FillOrder& given) {
  const std::vector<int> places = inverse_of(given.vertices);
  std::vector<int> followers(places.size(), -1);
  const auto must_wait = [&](int i) { return partners[i] >= 0 && places[partners[i]] > places[i]; };
  order = {given.method, {}};
  for (const int unknown : given.vertices) {
    if (must_wait(unknown)) {
      followers[partners[unknown]] = unknown;
      continue;
    }
    order.vertices.push_back(unknown);
    if (followers[unknown] >= 0) order.vertices.push_back(followers[unknown]);
  }
}

void PivotOrder::delay(const std::vector<int>& unknowns) {
  std::vector<bool> goes(order.vertices.size());
  for (const int unknown : unknowns) goes[unknown] = true;
  // A weak unknown would fail without its strong partner.
  for (std::size_t i = 0; i < goes.size(); ++i)
    goes[i] = goes[i] || (partners[i] >= 0 && partners[partners[i]] < 0 && goes[partners[i]]);
  const auto end = std::stable_partition(order.vertices.begin(), order.vertices.end() - delayed,
                                         [&](int unknown) { return !goes[unknown]; });
  delayed = static_cast<int>(order.vertices.end() - end);
}

std::vector<bool> PivotOrder::pairs() const {
  const std::vector<int>& unknowns = order.vertices;
  std::vector<bool> flags(unknowns.size());
  for (std::size_t place = 0; place + 1 + delayed < unknowns.size(); ++place)
    flags[place] = partners[unknowns[place]] == unknowns[place + 1];
  return flags;
}

}  // namespace lytikos
