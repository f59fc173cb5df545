#pragma once

#include <optional>

#include <lytikos/comm/memory_check.hpp>
#include <lytikos/sparse/sparse_solver.hpp>

#include "drivers/frame/system_files.hpp"

namespace lytikos::drivers {

struct SparseRun {
  LinearSystemFiles& files;
  Index order = 0;
  Index right_hand_sides = 1;
  bool complex = false;
  SparseOptions options{};
};

struct SparseFactorSummary {
  Factorization kind;
  DirectForecast forecast;
  bool mixed;
  double compression;
  Index delayed_pivots;
  std::optional<Inertia> inertia;
  double log_determinant;
};

struct SparseOutcome {
  /// Over all right-hand sides: the first failure, the largest residuals and errors, and sums of
  /// the rest.
  KrylovReport total;
  /// The one that the solves began with, unless they turned to a factor.
  Method method = Method::bicg;
  std::optional<SparseFactorSummary> factor;
  bool has_written = false;
  Index entries = 0;
  bool symmetric = false;
  double setup_seconds = 0;
};

/// What each of `ranks` will allocate, by the files' headers, if the entries are spread evenly.
MemoryNeed memory_need(const SparseRun& run, int ranks);

/// Reads the system, solves it, and writes the solution. Collective.
SparseOutcome solve_sparse(const Communicator& world, const SparseRun& run);

}  // namespace lytikos::drivers
