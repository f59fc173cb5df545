// The analysis of a sparse matrix. Rank 0 gathers the pattern, and the sizes of the entries if the
// diagonal is weak. It orders the matrix and finds the fronts. Every rank then gets its own branch
// of the tree, and the place and the scale of every row and column.
#pragma once

#include <lytikos/comm/exchange.hpp>

#include "sparse/src/direct/analysis/pivot_order.hpp"
#include "sparse/src/direct/assembly_tree.hpp"
#include "sparse/src/direct/front_tables.hpp"

namespace lytikos {

/// A rank's rows, on its host.
struct OwnRows {
  Index order;
  Range rows;
  /// With global columns.
  Pattern pattern;
  /// The modulus of each entry.
  std::vector<double> moduli;
};

struct AnalysisOptions {
  FrontSymmetry symmetry;
  Ordering ordering;
  bool device;
  /// Of this rank.
  Index threads;
  /// Whether to put neighbours together among the pivots of a front, as compression needs.
  bool clusters;
};

/// All calls are collective.
class Analysis {
 public:
  Analysis(const Communicator& comm, OwnRows own, const AnalysisOptions& options);

  /// Puts off the unknowns in these slots of this rank to the root, and finds the fronts anew.
  void delay(OwnRows own, const std::vector<int>& slots);

  /// Whether no choice of pivots avoids a zero. There is then no tree.
  bool is_singular = false;
  FrontSymmetry symmetry;
  Ordering ordering = Ordering::automatic;
  int delayed = 0;
  /// For all rows and all columns: the position in the elimination, and the exponent of the scale.
  std::vector<int> row_positions, column_positions;
  std::vector<short> row_exponents, column_exponents;
  /// The positions that each rank keeps. A slot counts from the rank's first.
  Shares kept;
  /// Its unknowns are positions.
  NamedTree<int> branch;

 private:
  void find_fronts(const Pattern& graph);

  Communicator comm_;
  bool clusters_;
  /// On rank 0.
  PivotOrder pivots_;
};

}  // namespace lytikos
