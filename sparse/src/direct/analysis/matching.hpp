// The matching of rows to columns whose entries have the largest product, and the scaling that
// makes those entries 1 and no other larger (Olschowka and Neumaier; Duff and Koster).
#pragma once

#include <optional>

#include "sparse/src/direct/analysis/graph.hpp"

namespace lytikos {

struct Matching {
  /// For each row, its column.
  std::vector<int> columns;
  /// The binary logarithms of the scale factors.
  std::vector<double> row_scales, column_scales;
};

/// `sizes` has log₂ |aᵢⱼ| for each entry. Returns nothing if the matrix is singular by its pattern.
std::optional<Matching> best_matching(const Pattern& pattern, const std::vector<float>& sizes);

}  // namespace lytikos
