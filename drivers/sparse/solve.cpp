#include "drivers/sparse/solve.hpp"

#include <lytikos/core/compat/device.hpp>
#include <lytikos/io/dense_matrix.hpp>
#include <lytikos/io/sparse_matrix.hpp>

#include "drivers/dense/generated.hpp"

namespace lytikos::drivers {
namespace {

template <class Scalar>
Array<Scalar, DefaultExecution> column_of(const DenseMatrix<Scalar>& matrix, Index j) {
  const Tile<Scalar> column = matrix.tile().columns_in({j, j + 1});
  return Array<Scalar, DefaultExecution>(column.data, column.rows);
}

/// Returns a matrix of zeros in `storage`, whose columns follow each other as the solver takes
/// them.
template <class Scalar>
DenseMatrix<Scalar> without_gaps(const Distribution& layout,
                                 Array<Scalar, DefaultExecution>& storage) {
  const Index rows = layout.rows().local_size();
  layout.grid().all().collectively([&] {
    storage = allocate<Scalar, DefaultExecution>("lytikos::vectors", rows, layout.columns().size);
  });
  Kokkos::deep_copy(storage, Scalar());
  return {layout, storage.data(), larger<Index>(rows, 1)};
}

template <class Scalar>
SparseFactorSummary summary_of(const DirectSolver<Scalar>& direct) {
  return {direct.factorization(),  direct.forecast(), direct.is_mixed(),       direct.compression(),
          direct.delayed_pivots(), direct.inertia(),  direct.log_determinant()};
}

template <class Scalar>
SparseSolver<Scalar> solver_for(const SparseRun& run, const SparseMatrix<Scalar>& A) {
  try {
    return {DefaultExecution(), A, run.options};
  } catch (const InvalidArgument& error) {
    throw InvalidArgument(run.files.matrix->path() + ": " + error.what());
  }
}

void add_solve(const KrylovReport& one, KrylovReport& total) {
  if (total) std::tie(total.status, total.cause) = std::tie(one.status, one.cause);
  total.notes.insert(total.notes.end(), one.notes.begin(), one.notes.end());
  total.warnings.insert(total.warnings.end(), one.warnings.begin(), one.warnings.end());
  total.backward_error = std::fmax(total.backward_error, one.backward_error);
  total.error_estimate = std::fmax(total.error_estimate, one.error_estimate);
  if (std::isnan(one.residual) || one.residual > total.residual) total.residual = one.residual;
  total.scaled_residual = larger(total.scaled_residual, nan_as_infinity(one.scaled_residual));
  total.iterations += one.iterations;
  total.seconds += one.seconds;
  total.restarts.insert(total.restarts.end(), one.restarts.begin(), one.restarts.end());
}

template <class Scalar>
SparseOutcome solve_in(const Communicator& world, const SparseRun& run) {
  const DefaultExecution exec;
  const double start = wall_time();
  LinearSystemFiles& files = run.files;
  // One block of rows for each rank, so that its part of a column is a vector of the solver.
  const Distribution layout(ProcessGrid(world, {world.size(), 1}), run.order, run.right_hand_sides,
                            {larger<Index>(1, divide_up(run.order, world.size()))});
  const SparseMatrix<Scalar> A = io::read_sparse_matrix<Scalar>(world, *files.matrix);
  SparseOutcome outcome;
  outcome.total.status = Status::ok;
  const SparseSolver<Scalar> solver = solver_for(run, A);
  outcome.entries = A.entry_count();
  outcome.symmetric = A.is_symmetric();

  Array<Scalar, DefaultExecution> right_sides, solutions;
  DenseMatrix<Scalar> b = without_gaps(layout, right_sides), x = without_gaps(layout, solutions);
  if (files.rhs) {
    io::read_matrix(*files.rhs, b);
  } else {
    DenseMatrix<Scalar> known(layout, Uninitialized{});
    known.fill(KnownSolution<Scalar>{});
    A.apply(exec, column_of(known, 0), column_of(b, 0));
    exec.fence();
  }
  outcome.setup_seconds = world.max(wall_time() - start);

  for (const KrylovReport& one :
       solver.solve_block(exec, right_sides, solutions, run.right_hand_sides))
    add_solve(one, outcome.total);
  outcome.method = solver.method();
  if (outcome.method == Method::direct) outcome.factor = summary_of(solver.factor(exec));
  // A factor that has failed leaves no iterate.
  if (!files.output || (outcome.factor && !std::isfinite(outcome.total.residual))) return outcome;
  outcome.has_written = true;
  const io::OutputFile output =
      outcome.total ? *files.output : io::OutputFile(world, files.output->path_after_failure());
  io::write_matrix(output, x, !files.rhs || files.rhs->is_vector());
  return outcome;
}

}  // namespace

MemoryNeed memory_need(const SparseRun& run, int ranks) {
  const double scalar = run.complex ? 16 : 8;
  const double rows = static_cast<double>(run.order) / ranks;
  // How many of an array's entries are zero, no header tells.
  double entries = rows;
  if (const auto& market = run.files.matrix->market; market && market->header().coordinates) {
    const bool mirrored = market->header().symmetry != io::MarketHeader::Symmetry::general;
    entries = (mirrored ? 2.0 : 1.0) * static_cast<double>(market->header().stored) / ranks;
  }
  MemoryNeed need = run.complex ? SparseMatrix<Kokkos::complex<double>>::memory_for(entries)
                                : SparseMatrix<double>::memory_for(entries);
  need.host += entries * (scalar + 16);  // as they are read
  const double vectors = krylov_vectors + 2 * static_cast<double>(run.right_hand_sides);
  (is_device<DefaultExecution> ? need.device : need.host) += vectors * rows * scalar;
  return need;
}

SparseOutcome solve_sparse(const Communicator& world, const SparseRun& run) {
  return run.complex ? solve_in<Kokkos::complex<double>>(world, run) : solve_in<double>(world, run);
}

}  // namespace lytikos::drivers
