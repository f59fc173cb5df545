#pragma once

#include <lytikos/sparse/direct_solver.hpp>

#include "sparse/src/direct/analysis/analysis.hpp"

namespace lytikos {

/// What a rank factors with.
struct FactorSetting {
  bool device, complex, single;
  Index threads;
  /// Of the matrix, on this rank.
  double entries;
  bool compresses;
};

/// Collective.
DirectForecast forecast_of(const Communicator& comm, const Analysis& analysis,
                           const FactorSetting& setting);

}  // namespace lytikos
