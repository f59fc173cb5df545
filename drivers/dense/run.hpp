// One timed and checked dense solve, as lu, cholesky, ldlt and hpl all make it.
#pragma once

#include <cmath>
#include <optional>

#include <lytikos/comm/memory_check.hpp>
#include <lytikos/dense/cost.hpp>
#include <lytikos/dense/refined.hpp>
#include <lytikos/io/dense_matrix.hpp>
#include <lytikos/io/factor_file.hpp>

#include "drivers/dense/choices.hpp"

namespace lytikos::drivers {

struct DenseRun {
  DenseJob job{};
  DensePlan plan;
  Index right_hand_sides = 1;
  bool mixed = false;
  /// Whether the matrix stays beside its factors, as it must for `mixed`.
  bool refines = false;
  bool may_fall_back = true;
  /// Whether the upper triangle of a symmetric matrix is taken on trust.
  bool lower = true;
  /// Whether the matrix decides between L D Lᵀ and L D Lᴴ.
  bool finds_symmetry = false;
  /// Its pipeline, panel and kernels are taken from the plan.
  FactorOptions options;

  /// Without a file, the matrix is generated.
  io::MatrixFile* matrix_file = nullptr;
  /// Without a file, they are random, or else made for a known solution.
  io::MatrixFile* rhs_file = nullptr;
  bool random_rhs = false;
  /// Takes a solution that passes the check.
  const io::OutputFile* output = nullptr;
  /// With one, nothing is factored, and there is no matrix unless a file has it.
  const io::FactorFile* factor_file = nullptr;
  const io::OutputFile *factor_output = nullptr, *inverse_output = nullptr;

  bool estimate_condition = false;
  bool check = true;

  bool has_matrix() const { return factor_file == nullptr || matrix_file != nullptr; }
  /// A generated matrix in mixed precision is there to be timed.
  bool bounds_errors() const { return refines && (matrix_file != nullptr || !mixed); }
};

struct DenseOutcome {
  /// The status counts the check in. The rest is for a refined solve.
  RefinedReport report;
  /// This rank's wall time at the barrier before the factorization.
  double start = 0;
  double factor_seconds = 0;
  /// Of factorization and solve.
  double seconds = 0;
  double residual = NAN;
  double inverse_seconds = NAN;
  double inverse_residual = NAN;
  double log_determinant = NAN;
  double reciprocal_condition = NAN;
  double scaled_reciprocal_condition = NAN;
  std::optional<Inertia> inertia;
  bool equilibrated = false;
  bool only_inverse_failed = false;
  /// Those of the solution, the inverse and the determinant.
  Warnings warnings;
};

/// Fills in what the plan leaves open. Collective.
void complete_run(const Communicator& comm, int ranks, DenseRun& run);

/// What the rank at (row, column) of the plan's grid will allocate.
MemoryNeed memory_need(const DenseRun& run, int row, int column);

/// Warns if the job's products will miss the vendor's BLAS.
void warn_of_slow_gemm(const Communicator& world, const DenseJob& job);

/// Warms up, and solves. If the factors took the place of the matrix, the check makes or
/// reads it again. Collective.
DenseOutcome solve_dense(const ProcessGrid& grid, const DenseRun& run);

}  // namespace lytikos::drivers
