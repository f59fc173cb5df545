#pragma once

#include "sparse/src/waves/discretization.hpp"

namespace lytikos {

/// The medium nearest to a given one that varies with depth alone, at each site along z.
struct Layering {
  /// Collective.
  Layering(const Slabs& slabs, const Medium& medium, const Discretization& scheme);

  /// The mean, without the sponge.
  std::vector<std::complex<double>> mass;
  /// The root mean square of what the mean leaves.
  std::vector<double> spread;
  /// The geometric mean of ρ^(−1/2).
  std::vector<double> root_buoyancy;
  /// The weight of a cell with that buoyancy and the mean gain.
  std::vector<std::complex<double>> weight;
};

}  // namespace lytikos
