#pragma once

#include <lytikos/core/status.hpp>
#include <lytikos/core/timeline.hpp>
#include <lytikos/core/tuning.hpp>

namespace lytikos {

enum class Factorization { lu, cholesky };

/// A, its transpose, or its conjugate transpose.
enum class Op { plain, transpose, adjoint };

/// What the stored entries of a square matrix stand for. All but `general` ignore what lies above
/// the diagonal.
enum class Structure { general, hermitian, lower, unit_lower };

enum class Pivoting {
  partial,    ///< A column's largest entry, as in LAPACK
  tournament  ///< each process row nominates rows, which meet in pairs: few messages, other pivots
};

enum class PanelRoute { automatic, ring, tree };

struct FactorOptions {
  Pipeline pipeline = Pipeline::automatic;
  PanelStrategy panel = PanelStrategy::automatic;
  PanelRoute route = PanelRoute::automatic;
  /// Lets single-precision updates round their inputs to TF32 or XF32, on the GPUs that gain by it.
  bool matrix_units = false;
  ProgressCallback progress;
  /// If given, receives this rank's phases and idle times.
  Timeline* timeline = nullptr;
  /// They serve the factor's solves too.
  Kernels kernels = Kernels::automatic;
  /// For LU.
  Pivoting pivoting = Pivoting::partial;
  /// Lets complex updates take three real products in the place of four, if has_gemm3m. A small
  /// imaginary part is then accurate only beside the real one.
  bool gemm3m = false;
};

}  // namespace lytikos
