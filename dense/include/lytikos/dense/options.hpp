#pragma once

#include <lytikos/core/status.hpp>
#include <lytikos/core/timeline.hpp>
#include <lytikos/core/tuning.hpp>

namespace lytikos {

/// The kinds of dense factorization. `ldlt` is for a symmetric matrix, and `ldlh` is for a
/// Hermitian one. Those two are the same for a real matrix.
enum class Factorization { lu, cholesky, ldlt, ldlh };

/// Selects op(A): A itself, its transpose, or its conjugate transpose.
enum class Op { plain, transpose, adjoint };

/// How the stored entries of a square matrix are read. `general` reads them all. The others ignore
/// the entries above the diagonal: `hermitian` mirrors the lower triangle, `lower` takes zeros
/// there, and `unit_lower` also takes ones on the diagonal. `symmetric` mirrors the lower triangle
/// without conjugating it.
enum class Structure { general, hermitian, lower, unit_lower, symmetric };

/// How LU chooses its pivots.
enum class Pivoting {
  /// Takes the largest entry of each column, as LAPACK does.
  partial,
  /// Lets each process row nominate rows, which then compete in pairs. This needs fewer messages
  /// than partial pivoting, and gives other pivots.
  tournament
};

/// How a panel is broadcast along a process row: around a ring or down a binomial tree. `automatic`
/// takes the route that is quicker for the panel's size.
enum class PanelRoute { automatic, ring, tree };

/// The options of `lu`, `cholesky` and `ldlt`. The last ignores the pipeline, the panel, the route
/// and the pivoting.
struct FactorOptions {
  /// Which work overlaps the update of the trailing matrix.
  Pipeline pipeline = Pipeline::automatic;
  /// How each panel is factored.
  PanelStrategy panel = PanelStrategy::automatic;
  /// How each panel is broadcast along the process rows.
  PanelRoute route = PanelRoute::automatic;
  /// Whether single-precision updates may round their inputs to TF32 or XF32, on the GPUs where
  /// that is faster.
  bool matrix_units = false;
  /// An optional callback, which is called at each step with the fraction of the work that is done.
  ProgressCallback progress;
  /// An optional timeline, to which this rank adds its phases and idle times.
  Timeline* timeline = nullptr;
  /// The kernels that the factorization and the factor's solves use.
  Kernels kernels = Kernels::automatic;
  /// How LU chooses its pivots. Cholesky does not pivot.
  Pivoting pivoting = Pivoting::partial;
  /// Whether complex updates may use three real products instead of four, where `has_gemm3m` is
  /// true. A small imaginary part is then accurate only relative to the real part.
  bool gemm3m = false;
};

}  // namespace lytikos
