// The cost model of the dense factorizations, and the defaults that follow from it.
#pragma once

#include <lytikos/comm/machine.hpp>
#include <lytikos/comm/process_grid.hpp>
#include <lytikos/dense/options.hpp>

namespace lytikos {

/// A dense factorization whose time or memory is to be predicted.
struct DenseJob {
  Factorization kind;
  /// The order of the matrix.
  Index n;
  /// Whether the entries are complex.
  bool complex = false;
  /// Whether the entries are in single precision.
  bool single = false;
  /// Whether updates may use a GPU's matrix units, as with `FactorOptions::matrix_units`.
  bool matrix_units = false;

  /// Returns the size of one entry in bytes.
  double scalar_bytes() const { return (single ? 4 : 8) * (complex ? 2 : 1); }
  /// Returns the real floating-point operations of the factorization and of one solve with
  /// `right_hand_sides` columns. For LU the count is that of HPL.
  double flops(Index right_hand_sides = 1) const;
};

/// The choices that determine how a dense factorization runs. A zero or `automatic` marks a choice
/// that is still open. A plan is complete when its grid, block, pipeline and panel are chosen.
struct DensePlan {
  GridShape grid;
  /// The order of the square blocks.
  Index block = 0;
  Pipeline pipeline = Pipeline::automatic;
  PanelStrategy panel = PanelStrategy::automatic;
  Kernels kernels = Kernels::automatic;
};

/// Returns the predicted time of the factorization on `machine`. `plan` must be complete.
double predict_seconds(const Machine& machine, const DenseJob& job, const DensePlan& plan);

/// Returns the plan for `ranks` ranks that the cost model predicts to be fastest. The choices that
/// `given` has already made are kept.
DensePlan complete_plan(const Machine& machine, const DenseJob& job, int ranks,
                        const DensePlan& given = {});

/// Returns the plan that a factorization on `ranks` ranks of this machine follows. The choices in
/// `given` come first, then those in the machine file of `comm`. The cost model makes the rest.
/// `device` says whether the ranks compute on GPUs. The call does not communicate.
DensePlan plan_for(const Communicator& comm, bool device, const DenseJob& job, int ranks,
                   DensePlan given = {});

/// Returns the bytes that the most loaded rank needs for the factorization, besides its part of the
/// matrix. `plan` must be complete.
double workspace_bytes(const DenseJob& job, const DensePlan& plan);

}  // namespace lytikos
