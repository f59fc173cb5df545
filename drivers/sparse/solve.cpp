#include "drivers/sparse/solve.hpp"

#include <lytikos/core/compat/device.hpp>
#include <lytikos/io/dense_matrix.hpp>
#include <lytikos/io/sparse_matrix.hpp>
#include <lytikos/sparse/jacobi.hpp>

#include "drivers/dense/generated.hpp"

namespace lytikos::drivers {
namespace {

template <class Scalar>
Array<Scalar, DefaultExecution> column_of(const DenseMatrix<Scalar>& matrix, Index j) {
  const Tile<Scalar> column = matrix.tile().columns_in({j, j + 1});
  return Array<Scalar, DefaultExecution>(column.data, column.rows);
}

template <class Scalar>
Method method_for(const SparseRun& run, const SparseMatrix<Scalar>& A) {
  if (run.method == Method::cocg && A.asymmetry()) {
    const auto [i, j] = *A.asymmetry();
    throw InvalidArgument(run.files.matrix->path() + ": the matrix is not symmetric: row " +
                          std::to_string(i + 1) + ", column " + std::to_string(j + 1) +
                          " differs from its mirror image; bicg and bicgstab take any matrix");
  }
  return run.method.value_or(A.is_symmetric() ? Method::cocg : Method::bicg);
}

void add_solve(const KrylovReport& one, KrylovReport& total) {
  if (total.status == Status::ok) total.status = one.status;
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
  outcome.method = method_for(run, A);
  outcome.entries = A.entry_count();
  outcome.symmetric = A.is_symmetric();
  std::optional<Jacobi<Scalar>> jacobi;
  if (run.jacobi) outcome.unscaled_rows = jacobi.emplace(exec, A).unscaled_rows();

  DenseMatrix<Scalar> b(layout), x(layout);
  if (files.rhs) {
    io::read_matrix(*files.rhs, b);
  } else {
    DenseMatrix<Scalar> known(layout, Uninitialized{});
    known.fill(KnownSolution<Scalar>{});
    A.apply(exec, column_of(known, 0), column_of(b, 0));
    exec.fence();
  }
  outcome.setup_seconds = world.max(wall_time() - start);

  const Krylov method{outcome.method};
  for (Index j = 0; j < run.right_hand_sides; ++j) {
    add_solve(jacobi ? method(exec, A, *jacobi, column_of(b, j), column_of(x, j), run.options)
                     : method(exec, A, column_of(b, j), column_of(x, j), run.options),
              outcome.total);
  }
  if (files.output) io::write_matrix(*files.output, x, !files.rhs || files.rhs->is_vector());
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
  const double basis = run.method == Method::gmres ? 2.0 * run.options.restart : 0;
  const double vectors = 18 + basis + 2 * static_cast<double>(run.right_hand_sides);
  MemoryNeed need =
      MemoryNeed::in<DefaultExecution>(2 * entries * (scalar + 4) + vectors * rows * scalar);
  need.host += 4 * entries * (scalar + 16);  // the lists in which entries are sorted
  return need;
}

SparseOutcome solve_sparse(const Communicator& world, const SparseRun& run) {
  return run.complex ? solve_in<Kokkos::complex<double>>(world, run) : solve_in<double>(world, run);
}

}  // namespace lytikos::drivers
