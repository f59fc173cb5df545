#pragma once

#include <lytikos/sparse/solver.hpp>

namespace lytikos {

/// What to try, in order. Collective.
std::vector<Strategy> plan_strategies(const Slabs& slabs, const Medium& medium,
                                      const Discretization& scheme, const SpeedSurvey& speeds,
                                      double frequency, const StrategyChoice& choice);

/// The iterations in which a strategy that is not stalled halves the residual.
Index patience_with(const Strategy& strategy, const Medium& medium, const SpeedSurvey& speeds,
                    double frequency);

}  // namespace lytikos
