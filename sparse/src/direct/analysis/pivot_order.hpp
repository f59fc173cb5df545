// The choices that are made before the fronts: which row goes with which column, the scaling, and
// the order of elimination. An unknown has the number of its column.
#pragma once

#include "sparse/src/direct/analysis/matching.hpp"
#include "sparse/src/direct/analysis/ordering.hpp"

namespace lytikos {

struct PivotOrder {
  /// For each row, the unknown whose diagonal entry it holds.
  std::vector<int> unknowns_of_rows;
  /// The scale factors are these powers of two.
  std::vector<short> row_exponents, column_exponents;
  /// For an unknown whose diagonal entry is weak, the one that it is to be
  /// eliminated with, or after. For any other it is −1.
  std::vector<int> partners;
  FillOrder order = {};
  /// The number of unknowns at the end of the order that were put off to the root.
  int delayed = 0;

  /// For a matrix whose diagonal is strong. `diagonal` has log₂ |aᵢᵢ|.
  static PivotOrder by_diagonal(const std::vector<float>& diagonal);
  /// Matches rows to columns. A `mirrored` matrix and a saddle point keep their rows in place, and
  /// pair their unknowns along the cycles of the matching, as Duff and Pralet do. Returns nothing
  /// if the matrix is singular by its pattern.
  static std::optional<PivotOrder> for_weak_diagonal(const Pattern& pattern,
                                                     const std::vector<float>& sizes,
                                                     const std::vector<float>& diagonal,
                                                     bool mirrored);

  /// Takes an order, in which each weak unknown then moves up to its partner.
  void set_order(const FillOrder& given);
  /// Moves these unknowns to the root.
  void delay(const std::vector<int>& unknowns);
  /// For each place of the order, whether its unknown must share a front with the next.
  std::vector<bool> pairs() const;
};

}  // namespace lytikos
