#include "sparse/src/direct/analysis/saddle_point.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include <lytikos/core/scalar.hpp>

namespace lytikos {
namespace {

/// Scaled entries may exceed 1, and matched ones fall short of it, by this power of two.
constexpr double leeway = 3.3;

class SaddlePoint {
 public:
  SaddlePoint(const Pattern& pattern, const std::vector<float>& sizes,
              const std::vector<float>& diagonal)
      : pattern_(pattern), sizes_(sizes), is_constraint_(diagonal.size()) {
    for_each_entry([&](int i, int j, double size) {
      if (size > leeway + (diagonal[i] + diagonal[j]) / 2)
        is_constraint_[diagonal[i] < diagonal[j] ? i : j] = true;
    });
    for (int i = 0; i < pattern.order(); ++i) {
      found_.columns.push_back(i);
      found_.row_scales.push_back(is_constraint_[i] ? infinity : -diagonal[i] / 2);
    }
    std::vector<double>&rows = found_.row_scales, &columns = found_.column_scales = rows;
    for_each_entry([&](int i, int j, double size) {
      if (is_constraint_[i] && !is_constraint_[j]) rows[i] = smaller(rows[i], -size - columns[j]);
      if (is_constraint_[j] && !is_constraint_[i])
        columns[j] = smaller(columns[j], -size - rows[i]);
    });
  }

  std::optional<Matching> pair_up() && {
    bool is_bounded = true;
    for_each_entry([&](int i, int j, double size) { is_bounded &= scaled(i, j, size) <= leeway; });
    if (!is_bounded) return {};
    for (int i = 0; i < pattern_.order(); ++i) {
      if (!std::isfinite(found_.row_scales[i] + found_.column_scales[i])) return {};
      if (is_constraint_[i] && !find_partner(i)) return {};
    }
    return std::move(found_);
  }

 private:
  template <class Visit>
  void for_each_entry(const Visit& visit) const {
    for (int i = 0; i < pattern_.order(); ++i) {
      for (int at = pattern_.starts[i]; at < pattern_.starts[i + 1]; ++at) {
        if (std::isfinite(sizes_[at])) visit(i, pattern_.columns[at], sizes_[at]);
      }
    }
  }
  double scaled(int i, int j, double size) const {
    return size + found_.row_scales[i] + found_.column_scales[j];
  }

  /// Takes the free unknown with the largest entry, if the mirror image is large too.
  bool find_partner(int i) {
    double best = -leeway;
    int j = -1;
    for (int at = pattern_.starts[i]; at < pattern_.starts[i + 1]; ++at) {
      const int other = pattern_.columns[at];
      if (is_constraint_[other] || found_.columns[other] != other) continue;
      const double size = scaled(i, other, sizes_[at]);
      if (size > best) std::tie(best, j) = std::pair(size, other);
    }
    if (j < 0) return false;
    const int* const mirror = std::find(pattern_[j].begin(), pattern_[j].end(), i);
    std::swap(found_.columns[i], found_.columns[j]);
    return mirror != pattern_[j].end() &&
           scaled(j, i, sizes_[mirror - pattern_.columns.data()]) > -leeway;
  }

  const Pattern& pattern_;
  const std::vector<float>& sizes_;
  std::vector<bool> is_constraint_;
  Matching found_;
};

}  // namespace

std::optional<Matching> pairs_of_saddle_point(const Pattern& pattern,
                                              const std::vector<float>& sizes,
                                              const std::vector<float>& diagonal) {
  return SaddlePoint(pattern, sizes, diagonal).pair_up();
}

}  // namespace lytikos
