// Orders of elimination that keep a factor small. Each lists the vertices from first to last.
#pragma once

#include <lytikos/sparse/direct_options.hpp>

#include "sparse/src/direct/analysis/graph.hpp"

namespace lytikos {

struct FillOrder {
  /// It is never `automatic`.
  Ordering method;
  std::vector<int> vertices;
};

/// Without a `wanted` method, it takes nested dissection where that should repay its own time.
/// `cores` will factor. A device, and many ranks, need the bushy tree of a dissection.
FillOrder order_of(const Pattern& graph, Ordering wanted, double cores, bool needs_bushy_tree);

}  // namespace lytikos
