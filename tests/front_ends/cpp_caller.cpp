#include <lytikos/core/launch.hpp>
#include <lytikos/dense/host_copy.hpp>
#include <lytikos/dense/refined.hpp>
#include <lytikos/sparse/shots.hpp>
#include <lytikos/sparse/sparse_solver.hpp>

#include "tests/front_ends/caller.hpp"

namespace lytikos::test {
namespace {

Answer answer_from(Status status, const std::string& cause, const Warnings& warnings,
                   const std::vector<double>& x) {
  return {to_string(status), status == Status::ok ? warnings : Warnings{cause}, x};
}

DenseMatrix<double> matrix_of(const ProcessGrid& grid, Index rows,
                              const std::vector<double>& values) {
  const Index width = static_cast<Index>(values.size()) / rows;
  DenseMatrix<double> matrix(grid, rows, width);
  load_strips(DefaultExecution(), matrix, [&](Range columns, Tile<double> strip) {
    for (Index j = 0; j < strip.columns; ++j) {
      for (Index i = 0; i < rows; ++i) strip(i, j) = values[i * width + columns.begin + j];
    }
  });
  return matrix;
}

Answer dense_in_cpp(const Problem& problem) {
  const DefaultExecution exec;
  const ProcessGrid grid(Communicator(MPI_COMM_WORLD));
  const DenseMatrix<double> a = matrix_of(grid, problem.rows, problem.values);
  DenseMatrix<double> b = matrix_of(grid, problem.rows, problem.b);
  const Factorization kind = problem.task == "lu" ? Factorization::lu : Factorization::cholesky;
  const RefinedReport report = RefinedSolver<double>(exec, kind, a).solve(exec, b);
  std::vector<double> x(problem.rows);
  download(exec, x.data(), b.tile().data, problem.rows);
  return answer_from(report.failure.status, describe(report.failure), report.warnings, x);
}

Answer sparse_in_cpp(const Problem& problem) {
  const DefaultExecution exec;
  const Index n = problem.rows;
  std::vector<MatrixEntry<double>> entries;
  for (Index at = 0; at < n * n; ++at) {
    if (problem.values[at] != 0) entries.push_back({at / n, at % n, problem.values[at]});
  }
  const SparseMatrix<double> A(exec, MPI_COMM_WORLD, n, entries);
  const auto b = A.make_vector(exec), solution = A.make_vector(exec);
  upload(exec, b.data(), problem.b.data(), n);
  const KrylovReport report = SparseSolver<double>(exec, A).solve(exec, b, solution);
  std::vector<double> x(n);
  download(exec, x.data(), solution.data(), n);
  return answer_from(report.status, report.cause, report.warnings, x);
}

Answer waves_in_cpp(const Problem& problem) {
  Medium shape{{problem.rows, 1, problem.columns}};
  shape.planar = true;
  shape.spacing = {20, 20, 20};
  shape.free_surface[2][0] = problem.has_free_top;
  const auto load = [&](Range planes) {
    const auto first = problem.values.begin() + planes.begin * problem.columns;
    return Material{planes, {{first, first + planes.size() * problem.columns}}};
  };
  WaveModel model(MPI_COMM_WORLD, shape, load, {problem.ppw});

  Illumination light;
  if (problem.asks_for_scattered_field) light.is_total = false;
  const Point source{problem.source[0], 0, problem.source[1]};
  const Shot shot = problem.is_plane_wave
                        ? light.plane_wave(model, problem.frequency, source)
                        : light.of_sources(model, {problem.frequency, {{source}}});

  const DefaultExecution exec;
  ShotSolver<Kokkos::complex<double>> solver(exec, model, problem.frequency);
  const HelmholtzReport report = solver.solve(exec, shot);
  const std::complex<double> u =
      solver.at(exec, {{problem.receiver[0], 0, problem.receiver[1]}})[0];
  return answer_from(report.status, report.cause, report.warnings, {u.real(), u.imag()});
}

Answer solve_in_cpp(const Problem& problem) {
  if (problem.task == "helmholtz") return waves_in_cpp(problem);
  return problem.task == "sparse" ? sparse_in_cpp(problem) : dense_in_cpp(problem);
}

[[maybe_unused]] const bool has_cpp_caller = callers.emplace("C++", solve_in_cpp).second;

}  // namespace
}  // namespace lytikos::test
