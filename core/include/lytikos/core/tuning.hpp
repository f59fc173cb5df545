// The settings that change a solver's speed but not its result, with their names.
#pragma once

#include <lytikos/core/index.hpp>
#include <lytikos/core/setting.hpp>

namespace lytikos {

/// Selects the work that overlaps the update of the trailing matrix in a dense factorization.
enum class Pipeline {
  /// Takes the machine file's choice, or else that of the cost model.
  automatic,
  /// Overlaps nothing.
  none,
  /// Overlaps the factorization and broadcast of the next panel.
  lookahead,
  /// Adds to `lookahead` the row exchange and triangular solve of the next chunk of columns.
  chunked,
  /// Adds to `lookahead` the next step's row exchange, for the columns that are already updated.
  split
};

/// Selects how a dense factorization factors each panel. For Cholesky, `columns` and `gathered` are
/// the same.
enum class PanelStrategy {
  /// Factors the panel where the matrix is, by `columns` or `gathered`, whichever suits the grid.
  device,
  /// Factors LU's whole panel, or Cholesky's diagonal block, on the host's cores.
  host,
  /// Takes the machine file's choice, or else that of the cost model.
  automatic,
  /// Uses all ranks of the process column, with a search among them for each pivot.
  columns,
  /// Gathers the panel on one rank of the process column, which factors it in one GETRF.
  gathered,
  /// Factors the whole matrix as a single panel. The grid must have only one rank.
  whole
};

/// Selects the implementation of GEMM, TRSM, HERK, POTRF and GETRF.
enum class Kernels {
  /// Uses the vendor's libraries if the build found any. On a CPU it uses only their GEMM.
  automatic,
  /// Uses the vendor's BLAS and LAPACK.
  vendor,
  /// Uses the kernels of Lytikos and Kokkos Kernels.
  portable
};

/// The setting that selects a `Pipeline`.
extern const ChoiceSetting<Pipeline> pipeline_setting;

/// The setting that selects a `PanelStrategy`.
extern const ChoiceSetting<PanelStrategy> panel_setting;

/// The setting that selects the `Kernels`.
extern const ChoiceSetting<Kernels> kernels_setting;

/// The tuned settings of one dense factorization. A zero or `automatic` leaves that choice to the
/// cost model.
struct DenseTuning {
  /// The order of the matrix that the settings were tuned on. They are ignored for a matrix of more
  /// than eight times that order. Zero means that they suit any order.
  Index order = 0;
  /// The order of the square blocks.
  Index block = 0;
  Pipeline pipeline = Pipeline::automatic;
  PanelStrategy panel = PanelStrategy::automatic;
  Kernels kernels = Kernels::automatic;
};

/// The launch shape of the stencil kernels on a GPU.
struct StencilShape {
  /// The largest allowed value of `threads`.
  static constexpr int most_threads = 256;

  /// The number of threads in a team, which must be a power of two.
  int threads = most_threads;
  /// The largest number of grid planes that one thread sweeps through.
  int planes = 32;
};

/// The tuned settings of all solvers, as a machine file holds them.
struct Tuning {
  /// The settings of dense LU and of dense Cholesky.
  DenseTuning lu, cholesky;
  StencilShape stencil;
  /// The number of nodes of a coarse multigrid level that justify one rank. Smaller levels are
  /// agglomerated on fewer ranks. Zero selects a typical value.
  Index multigrid_grain = 0;
};

}  // namespace lytikos
