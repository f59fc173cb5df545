// The settings that change a solver's speed and not its result, and how they are spelt.
#pragma once

#include <lytikos/core/index.hpp>
#include <lytikos/core/setting.hpp>

namespace lytikos {

/// What runs beside the update of the trailing matrix.
enum class Pipeline {
  automatic,  ///< the machine file's choice, or else the cost formula's
  none,       ///< nothing
  lookahead,  ///< the next panel's factorization and broadcast
  chunked,    ///< also the row exchange and triangular solve of the next chunk of columns
  split       ///< also the next step's row exchange, for the columns that are already updated
};

/// How a panel is factored. For Cholesky, `columns` and `gathered` are the same.
enum class PanelStrategy {
  device,     ///< where the matrix is: `columns` or `gathered`, whichever suits the grid
  host,       ///< on the host's cores: LU's whole panel, or Cholesky's diagonal block
  automatic,  ///< the machine file's choice, or else the cost formula's
  columns,    ///< by all ranks of the process column, with a search among them for each pivot
  gathered,   ///< by one rank of the process column, in one GETRF
  whole       ///< on a grid of one rank: the matrix is a single panel
};

/// Whose GEMM, TRSM, HERK, POTRF and GETRF do the work.
enum class Kernels {
  automatic,  ///< the vendor's, where there are any; on a CPU only its GEMM
  vendor,
  portable  ///< those of Lytikos and Kokkos Kernels
};

extern const ChoiceSetting<Pipeline> pipeline_setting;
extern const ChoiceSetting<PanelStrategy> panel_setting;
extern const ChoiceSetting<Kernels> kernels_setting;

/// Zeros and `automatic` leave the choice to the cost formula.
struct DenseTuning {
  /// The order of the matrix that the rest was measured on. Zero stands for any.
  Index order = 0;
  Index block = 0;
  Pipeline pipeline = Pipeline::automatic;
  PanelStrategy panel = PanelStrategy::automatic;
  Kernels kernels = Kernels::automatic;
};

/// The launch shape of a device's stencil kernels.
struct StencilShape {
  static constexpr int most_threads = 256;

  /// In a team; a power of two.
  int threads = most_threads;
  /// The most that one thread marches through.
  int planes = 32;
};

struct Tuning {
  DenseTuning lu, cholesky;
  StencilShape stencil;
  /// The nodes of a coarse multigrid level that are worth a rank. Zero takes a typical figure.
  Index multigrid_grain = 0;
};

}  // namespace lytikos
