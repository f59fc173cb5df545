// An axis with every other node of a finer one, and interpolation of high order between the two.
#pragma once

#include "sparse/src/grid/axis.hpp"

namespace lytikos {

/// One term of a weighted sum of nodes.
struct Tap {
  int node;
  float weight;
};

/// The terms of each node of a result.
using AxisTaps = std::vector<std::vector<Tap>>;

/// Coarse cell n lies before coarse node n, and is made of one or two fine cells.
class AxisHalving {
 public:
  /// Keeps all nodes unless it `halves`. It also keeps those that a matched layer has stretched,
  /// since a coarser layer would reflect.
  AxisHalving(const Axis& fine, bool halves);

  Index size() const { return static_cast<Index>(kept_.size()) - 2; }
  /// Returns the fine node beneath coarse node n. The walls are the nodes −1 and size().
  Index fine_node(Index n) const { return kept_[n + 1]; }
  /// Returns the fine cells that make up a coarse cell.
  Range fine_cells(Index cell) const { return {kept_[cell] + 1, kept_[cell + 1] + 1}; }
  /// Returns the number of coarse nodes before fine node i.
  Index kept_before(Index i) const;

  /// Interpolates by the polynomial through six coarse nodes. The field is odd about a wall.
  AxisTaps prolongation() const;
  /// The transpose of the prolongation.
  AxisTaps restriction() const;
  /// Returns the share of its amplitude that a wave keeps in the prolongation, if its `phase` grows
  /// by so much from one fine node to the next.
  static double gain(double phase);

 private:
  std::vector<Index> kept_;
  /// Where the walls are, in fine nodes.
  std::array<double, 2> walls_;
};

}  // namespace lytikos
