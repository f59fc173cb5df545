#pragma once

#include "drivers/plan/forecast.hpp"

namespace lytikos::drivers {

/// Beyond this side, one rank could not number the nodes of its coarse grid.
constexpr Index largest_two_grid = 1900;

/// The cost of so many `shots` by the two-grid preconditioner, in a cube at 6 points per
/// wavelength. The `cluster` is read when the formula is used.
CostFormula two_grid_formula(Index shots, bool single, const std::optional<Cluster>& cluster);

}  // namespace lytikos::drivers
