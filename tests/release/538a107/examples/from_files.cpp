// Solves A x = b from two files, with error bounds, and writes x.
#include <cstdio>

#include <lytikos/dense/refined.hpp>
#include <lytikos/io/dense_matrix.hpp>

bool solve(MPI_Comm comm, const char* a_path, const char* b_path, const char* x_path) {
  const Kokkos::DefaultExecutionSpace exec;
  const lytikos::ProcessGrid grid(comm);
  lytikos::io::MatrixFile a_file(comm, a_path), b_file(comm, b_path);
  const lytikos::io::OutputFile x_file(comm, x_path);
  const lytikos::Index n = a_file.order();
  lytikos::DenseMatrix<double> a(grid, n, n), x(grid, n, b_file.right_hand_sides(n));
  lytikos::io::read_matrix(a_file, a);
  lytikos::io::read_matrix(b_file, x);

  lytikos::RefinedSolver<double> solver(exec, lytikos::Factorization::lu, a);
  const lytikos::RefinedReport report = solver.solve(exec, x);
  if (report) lytikos::io::write_matrix(x_file, x, b_file.is_vector());

  if (grid.all().rank() == 0) {
    std::printf("%s\n", to_string(report.failure.status));
    for (const double bound : report.forward_errors)
      std::printf("the error is below %.1e\n", bound);
  }
  return static_cast<bool>(report);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  Kokkos::initialize(argc, argv);
  bool solved = false;
  try {
    lytikos::require(argc == 4, "usage: from_files A B X");
    solved = solve(MPI_COMM_WORLD, argv[1], argv[2], argv[3]);
  } catch (const lytikos::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
  }
  Kokkos::finalize();
  MPI_Finalize();
  return solved ? 0 : 1;
}
