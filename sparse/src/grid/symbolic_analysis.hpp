// What the fronts of a box take, counted without listing them: boxes of one shape take the same.
#pragma once

#include <map>

#include "sparse/src/direct/front_schedule.hpp"
#include "sparse/src/grid/dissection.hpp"

namespace lytikos {

class SymbolicAnalysis {
 public:
  struct Tally {
    double fronts = 0, rows = 0, factor_entries = 0, products = 0;
    /// Of the compressed fronts, before their compression.
    double compressed_entries = 0, compressed_panels = 0;
    /// The steps of its schedule, and the panels that follow each other in them.
    double steps = 0, panels = 0;
    StackRoom<double> peak;
    /// By depth, for a box that is taken level by level, and else for its own front alone.
    std::vector<StackRoom<double>> held = {{}}, scratch = {{}};
  };

  SymbolicAnalysis(const Extents& grid, const FrontBlocking& blocking)
      : grid_(grid), blocking_(blocking) {}

  /// For a box on one rank.
  const Tally& of(const Cuboid& box);

 private:
  Extents grid_;
  FrontBlocking blocking_;
  std::map<std::array<Index, 6>, Tally> by_shape_;
};

}  // namespace lytikos
