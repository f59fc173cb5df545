// An assignment problem with the costs −log₂ |aᵢⱼ|. The scales are its dual variables: they keep
// each entry's slack, −log₂ of its scaled size, at least zero, and zero where it is matched.
#include "sparse/src/direct/analysis/matching.hpp"

#include <algorithm>
#include <cmath>
#include <queue>

#include <lytikos/core/scalar.hpp>

namespace lytikos {
namespace {

class Assignment {
 public:
  Assignment(const Pattern& pattern, const std::vector<float>& sizes)
      : pattern_(pattern),
        sizes_(sizes),
        n_(pattern.order()),
        found_{std::vector<int>(n_, -1), std::vector<double>(n_, infinity),
               std::vector<double>(n_, infinity)},
        rows_(n_, -1),
        reached_from_(n_),
        distances_(n_, infinity) {}

  std::optional<Matching> solve() && {
    if (!scale_by_largest_entries()) return {};
    const Matching plain = found_;
    for (const bool only_diagonal : {true, false}) {
      for (int row = 0; row < n_; ++row) match_without_slack(row, only_diagonal);
    }
    for (int row = 0; row < n_; ++row) {
      if (found_.columns[row] < 0 && !augment(row)) return {};
    }
    // Along a chain of entries the scales can grow without bound, and then only do harm.
    for (int n = 0; n < n_; ++n) {
      if (std::fabs(found_.column_scales[n] - plain.column_scales[n]) > 450)
        return Matching{found_.columns, plain.row_scales, plain.column_scales};
    }
    return std::move(found_);
  }

 private:
  /// Calls visit(column, log₂ |aᵢⱼ|) for the entries that are not zero.
  template <class Visit>
  void for_each_in(int row, const Visit& visit) const {
    for (int at = pattern_.starts[row]; at < pattern_.starts[row + 1]; ++at) {
      if (std::isfinite(sizes_[at])) visit(pattern_.columns[at], static_cast<double>(sizes_[at]));
    }
  }
  double slack(int row, int column, double size) const {
    return larger(0.0, -size - found_.row_scales[row] - found_.column_scales[column]);
  }

  /// Returns false if a row or a column has only zeros.
  bool scale_by_largest_entries() {
    for (int row = 0; row < n_; ++row) {
      double& scale = found_.row_scales[row];
      for_each_in(row, [&](int, double size) { scale = smaller(scale, -size); });
      for_each_in(row, [&](int column, double size) {
        found_.column_scales[column] = smaller(found_.column_scales[column], -size - scale);
      });
    }
    const auto is_complete = [](const std::vector<double>& scales) {
      return std::find(scales.begin(), scales.end(), infinity) == scales.end();
    };
    return is_complete(found_.row_scales) && is_complete(found_.column_scales);
  }

  void match_without_slack(int row, bool only_diagonal) {
    if (found_.columns[row] >= 0) return;
    for_each_in(row, [&](int column, double size) {
      if (found_.columns[row] >= 0 || rows_[column] >= 0 || (only_diagonal && column != row))
        return;
      if (slack(row, column, size) == 0) rows_[found_.columns[row] = column] = row;
    });
  }

  /// Finds the shortest path from a row to a free column, by Dijkstra's method, and matches along
  /// it.
  bool augment(int first) {
    using Reached = std::pair<double, int>;
    std::priority_queue<Reached, std::vector<Reached>, std::greater<>> queue;
    std::vector<int> touched, settled;
    Reached end{infinity, -1};
    const auto leave = [&](int row, double distance) {
      for_each_in(row, [&](int column, double size) {
        const double further = distance + slack(row, column, size);
        if (further >= smaller(end.first, distances_[column])) return;
        if (std::exchange(distances_[column], further) == infinity) touched.push_back(column);
        reached_from_[column] = row;
        if (rows_[column] < 0) end = {further, column};
        else queue.emplace(further, column);
      });
    };
    leave(first, 0);
    while (!queue.empty() && queue.top().first < end.first) {
      const auto [distance, column] = queue.top();
      queue.pop();
      if (distance > distances_[column]) continue;
      settled.push_back(column);
      leave(rows_[column], distance);
    }
    if (end.second < 0) return false;

    found_.row_scales[first] += end.first;
    for (const int column : settled) {
      found_.row_scales[rows_[column]] += end.first - distances_[column];
      found_.column_scales[column] -= end.first - distances_[column];
    }
    for (int column = end.second; column >= 0;) {
      rows_[column] = reached_from_[column];
      column = std::exchange(found_.columns[rows_[column]], column);
    }
    for (const int column : touched) distances_[column] = infinity;
    return true;
  }

  const Pattern& pattern_;
  const std::vector<float>& sizes_;
  int n_;
  Matching found_;
  /// For each column: its matched row, and the row and the distance by which a search reached it.
  std::vector<int> rows_, reached_from_;
  std::vector<double> distances_;
};

}  // namespace

std::optional<Matching> best_matching(const Pattern& pattern, const std::vector<float>& sizes) {
  return Assignment(pattern, sizes).solve();
}

}  // namespace lytikos
