#include "sparse/src/solver/strategies.hpp"

#include <lytikos/sparse/multigrid.hpp>
#include <lytikos/sparse/settings.hpp>

namespace lytikos {
namespace {

/// Its iterations grow with the contrast that it leaves out, and their cost with the lateral sides.
/// Those of multigrid grow with the wavelengths, whatever the contrast.
bool separable_pays(const Medium& medium, double contrast) {
  const Extents grid = medium.grid();
  if (medium.absorber != Absorber::pml || grid[0] + grid[1] > 2500) return false;
  return contrast < 0.12 && contrast * separable_cycles(grid) < 0.33;
}

}  // namespace

double wavelengths_across(const Medium& medium, const VelocityStatistics& speeds,
                          double frequency) {
  const Point sides = medium.sides();
  return std::hypot(sides[0], sides[1], sides[2]) * frequency / speeds.slowest;
}

const char* to_string(Preconditioning preconditioner) {
  for (const auto& [word, each] : preconditioning_setting.choices) {
    if (each == preconditioner) return word.c_str();
  }
  return "unknown";
}

std::vector<Strategy> plan_strategies(const Medium& medium, const VelocityStatistics& speeds,
                                      double contrast, double frequency,
                                      const StrategyChoice& choice) {
  std::vector<Preconditioning> preconditioners;
  if (choice.preconditioner) {
    preconditioners = {*choice.preconditioner};
  } else {
    if (separable_pays(medium, contrast)) preconditioners.push_back(Preconditioning::separable);
    preconditioners.push_back(multigrid_pays(medium, speeds, frequency) ? Preconditioning::multigrid
                                                                        : Preconditioning::none);
  }
  if (choice.method) return {{*choice.method, preconditioners.front()}};

  std::vector<Strategy> plan;
  for (const Preconditioning preconditioner : preconditioners) {
    // COCG is the cheapest where the matrix is real but for its diagonal, or the steps are few.
    const bool plain = preconditioner == Preconditioning::none;
    if (medium.has_constant_couplings() || plain || preconditioner == Preconditioning::two_grid)
      plan.push_back({Method::cocg, preconditioner});
    plan.push_back({Method::bicgstab, preconditioner});
  }
  plan.push_back({Method::gmres, preconditioners.back()});
  return plan;
}

/// The residual may stay level until the waves have crossed the model.
Index patience_with(const Strategy& strategy, const Medium& medium,
                    const VelocityStatistics& speeds, double frequency) {
  const double across = wavelengths_across(medium, speeds, frequency);
  if (strategy.method == Method::direct) return Index{3} * direct_restart;
  if (strategy.preconditioner == Preconditioning::separable ||
      strategy.preconditioner == Preconditioning::two_grid)
    return std::llround(12 + across / 4);
  if (strategy.preconditioner == Preconditioning::multigrid) return std::llround(200 + 20 * across);
  const Extents grid = medium.grid();
  return 1000 + 100 * (grid[0] + grid[1] + grid[2]);
}

}  // namespace lytikos
