#pragma once

#include <lytikos/sparse/strategy.hpp>

namespace lytikos {

/// Where refinement stalls, GMRES takes over with the factor as its preconditioner, and restarts
/// after so many steps.
constexpr int direct_restart = 8;

/// From corner to corner, of the shortest wave.
double wavelengths_across(const Medium& medium, const VelocityStatistics& speeds, double frequency);
/// The cost of the separable preconditioner over that of multigrid.
inline double separable_cycles(const Extents& grid) { return 0.8 + (grid[0] + grid[1]) / 150.0; }

/// The iterative strategies to try, in order.
std::vector<Strategy> plan_strategies(const Medium& medium, const VelocityStatistics& speeds,
                                      double contrast, double frequency,
                                      const StrategyChoice& choice);

/// The iterations in which a strategy that is not stalled halves the residual.
Index patience_with(const Strategy& strategy, const Medium& medium,
                    const VelocityStatistics& speeds, double frequency);

}  // namespace lytikos
