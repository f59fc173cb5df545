#include <iostream>

#include <lytikos/dense/cholesky.hpp>
#include <lytikos/dense/norms.hpp>

void solve(MPI_Comm comm, lytikos::Index n) {
  using lytikos::Index;
  const Kokkos::DefaultExecutionSpace exec;
  const lytikos::ProcessGrid grid(comm);
  lytikos::DenseMatrix<double> a(grid, n, n), x(grid, n, 1);
  a.fill(KOKKOS_LAMBDA(Index i, Index j) { return 1.0 + (i < j ? i : j); });
  x.fill(KOKKOS_LAMBDA(Index i, Index) { return 1.0 + i; });

  const auto factor = lytikos::cholesky(exec, std::move(a));
  if (!factor) return;
  factor.solve(exec, x);
  const double size = lytikos::norm(exec, x, lytikos::Norm::one);
  if (grid.all().rank() == 0) {
    std::cout << "log det A = " << factor.log_determinant() << ", ‖x‖ = " << size << '\n';
  }
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  Kokkos::initialize(argc, argv);
  solve(MPI_COMM_WORLD, 1000);
  Kokkos::finalize();
  MPI_Finalize();
}
