// What a Helmholtz solve costs, and how to cut the slabs for ranks that differ.
#pragma once

#include <vector>

#include <lytikos/comm/machine.hpp>
#include <lytikos/sparse/strategy.hpp>
#include <lytikos/sparse/wave_model.hpp>

namespace lytikos {

struct HelmholtzJob {
  Extents grid = {};
  Method method = Method::cocg;
  bool multigrid = true;
  /// Complex float in place of complex double.
  bool single = false;
  /// Only the ratios count: they decide how fast multigrid coarsens.
  Point spacing = {1, 1, 1};
  /// Whether the medium lacks constant couplings.
  bool wide = false;
  bool has_density = false;
  /// As in KrylovOptions.
  int restart = KrylovOptions().restart;

  /// One plane of one vector.
  double plane_bytes() const { return (single ? 8.0 : 16.0) * grid[1] * grid[2]; }
  /// What a rank with so many planes allocates, b and x included.
  double stored_bytes(double planes, bool device) const;
  /// What one step reads and writes for so many planes.
  double moved_bytes(double planes) const;
  /// One step of a rank with so many planes, if `ranks` have any.
  double step_seconds(const Machine& machine, Index planes, int ranks) const;
  /// To a residual of 10⁻⁶ on the uniform built-in model. Contrasts in speed add to it.
  Index typical_iterations() const;
};

/// Returns the one of `frequencies` at which the model's grid has the most nodes.
double frequency_of_largest_grid(const WaveModel& model, const std::vector<double>& frequencies);

/// Returns the job of an iterative solve at one frequency, as `choice` would have it start. It
/// throws OutOfMemory for a grid that no machine could hold.
HelmholtzJob job_for(const WaveModel& model, double frequency, const StrategyChoice& choice,
                     bool single, int restart);

/// The memory bandwidth with which step_seconds gives the time that this rank takes for a step on
/// so many planes. All ranks time theirs side by side, for `least_seconds` or more. Collective.
template <class Exec>
double measure_bandwidth(const Exec& exec, const Communicator& comm, const HelmholtzJob& job,
                         Index planes, double least_seconds = 0.5);

/// What one rank has to offer.
struct Worker {
  Machine machine;
  double free_bytes;
};

/// The planes for each worker that make a step shortest within their memories, as weights for
/// Slabs. If the job does not fit at all, they are in proportion to the memories.
std::vector<double> balance_slabs(const HelmholtzJob& job, const std::vector<Worker>& workers);

/// The same for the ranks of `comm`, at their measured bandwidths. Collective; ranks may differ in
/// Exec.
template <class Exec>
std::vector<double> balance_slabs(const Exec& exec, const Communicator& comm,
                                  const HelmholtzJob& job, double free_bytes);

}  // namespace lytikos
