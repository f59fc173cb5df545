// The cost formula of the factorizations, and the defaults that follow from it.
#pragma once

#include <lytikos/comm/machine.hpp>
#include <lytikos/comm/process_grid.hpp>
#include <lytikos/dense/options.hpp>

namespace lytikos {

struct DenseJob {
  Factorization kind;
  Index n;
  bool complex = false;
  bool single = false;
  bool matrix_units = false;

  double scalar_bytes() const { return (single ? 4 : 8) * (complex ? 2 : 1); }
  /// Real operations of the factorization and one solve, as HPL counts them for LU.
  double flops(Index right_hand_sides = 1) const;
};

/// Zeros and `automatic` stand for what is still to be chosen.
struct DensePlan {
  GridShape grid;
  Index block = 0;
  Pipeline pipeline = Pipeline::automatic;
  PanelStrategy panel = PanelStrategy::automatic;
  Kernels kernels = Kernels::automatic;
};

/// The time of the factorization under a complete plan.
double predict_seconds(const Machine& machine, const DenseJob& job, const DensePlan& plan);

/// The fastest plan for `ranks` among those that keep what `given` fixes.
DensePlan complete_plan(const Machine& machine, const DenseJob& job, int ranks,
                        const DensePlan& given = {});

/// The plan that a solve on `ranks` ranks of this machine follows: what `given` fixes, then what
/// the machine file of `comm` does, and the fastest for the rest. It does not communicate.
DensePlan plan_for(const Communicator& comm, bool device, const DenseJob& job, int ranks,
                   DensePlan given = {});

/// What the fullest rank needs for the factorization, besides the matrix.
double workspace_bytes(const DenseJob& job, const DensePlan& plan);

}  // namespace lytikos
