// What a Helmholtz solve costs, and how to cut the slabs for ranks that differ.
#pragma once

#include <vector>

#include <lytikos/comm/machine.hpp>
#include <lytikos/sparse/strategy.hpp>
#include <lytikos/sparse/wave_model.hpp>

namespace lytikos {

/// Describes an iterative Helmholtz solve, and estimates its memory and time.
struct HelmholtzJob {
  Extents grid = {};
  Method method = Method::cocg;
  bool multigrid = true;
  /// Whether the scalar is complex float rather than complex double.
  bool single = false;
  /// Only the ratios of the spacings count. They decide how fast multigrid coarsens.
  Point spacing = {1, 1, 1};
  /// Whether the medium needs the compact stencil, because it lacks constant couplings.
  bool compact = false;
  bool has_density = false;
  /// The number of GMRES steps between restarts.
  int restart = KrylovOptions().restart;
  /// Whether the separable preconditioner takes the place of multigrid.
  bool separable = false;
  /// `wavelengths` counts from corner to corner, and zero stands for the uniform built-in model.
  /// `contrast` is the model's `lateral_contrast()`.
  double wavelengths = 0, contrast = 0;
  /// Whether the matrix has a weight for each cell.
  bool has_cells = false;

  /// Returns the bytes in one plane of one vector.
  double plane_bytes() const { return (single ? 8.0 : 16.0) * grid[1] * grid[2]; }
  /// Returns the bytes that a rank with `planes` planes allocates, including b and x.
  double stored_bytes(double planes, bool device) const;
  /// Returns the bytes that one iteration reads and writes on `planes` planes.
  double moved_bytes(double planes) const;
  /// Returns the time of one iteration on a rank with `planes` planes, if `ranks` ranks share the
  /// grid. `efficiency` is the share of the memory bandwidth that a preconditioned step reaches.
  double step_seconds(const Machine& machine, Index planes, int ranks, double efficiency = 1) const;
  /// Estimates the number of iterations that reach a residual of 10⁻⁶.
  Index typical_iterations() const;
};

/// Returns the one of `frequencies` at which the model's grid has the most nodes.
double frequency_of_largest_grid(const WaveModel& model, const std::vector<double>& frequencies);

/// Returns the job of the iterative solve that `choice` starts with. `restart` is the number of
/// GMRES steps between restarts. Throws `OutOfMemory` for a grid that no machine could hold.
HelmholtzJob job_for(const WaveTask& task, StrategyChoice choice, int restart);

/// Returns the task of one shot at one frequency, which suffices to estimate memory. Its contrast
/// rules out the separable preconditioner. `single` selects complex float.
inline WaveTask task_for(const WaveModel& model, double frequency, bool single) {
  return {model.grid_at(frequency), model.speeds(), /*contrast=*/1, frequency, /*shots=*/1, single};
}

/// Returns the memory bandwidth at which `step_seconds` matches this rank's measured step on
/// `planes` planes. All ranks measure collectively, at once, for at least `least_seconds`.
template <class Exec>
double measure_bandwidth(const Exec& exec, const Communicator& comm, const HelmholtzJob& job,
                         Index planes, double least_seconds = 0.5);

/// Describes the speed and the free memory of one rank.
struct Worker {
  Machine machine;
  double free_bytes;
};

/// Returns weights for `Slabs`: the planes for each worker that make a step shortest within the
/// workers' memories. If the job does not fit at all, the weights are proportional to the memories.
std::vector<double> balance_slabs(const HelmholtzJob& job, const std::vector<Worker>& workers);

/// Returns weights for `Slabs` from the measured bandwidths of the ranks of `comm`. `free_bytes` is
/// this rank's free memory. The call is collective, and ranks may differ in `Exec`.
template <class Exec>
std::vector<double> balance_slabs(const Exec& exec, const Communicator& comm,
                                  const HelmholtzJob& job, double free_bytes);

}  // namespace lytikos
