// A point source in front of a lens, and the field along the lens's axis.
#include <cstdio>

#include <lytikos/sparse/multigrid.hpp>
#include <lytikos/sparse/wavefield.hpp>

bool solve(MPI_Comm comm) {
  lytikos::Medium medium;
  medium.nodes = {31, 31, 61};
  medium.spacing = {0.1, 0.1, 0.1};
  medium.layer = {15, 15, 15};
  medium.speed = [](lytikos::Index i, lytikos::Index j, lytikos::Index k) {
    return std::hypot(i - 15, j - 15, k - 30) < 12 ? 0.8 : 1.0;
  };
  const double frequency = 1;

  const lytikos::DefaultExecution exec;
  const lytikos::Slabs slabs(comm, medium.grid());
  const lytikos::HelmholtzOperator<Kokkos::complex<double>> H(exec, slabs, medium, frequency);
  const lytikos::Multigrid preconditioner(exec, H);
  const lytikos::Wavefield waves(H);

  const auto b = H.make_vector(exec), x = H.make_vector(exec);
  waves.radiate(exec, {{{1.5, 1.5, 0.2}}}, b);
  const auto report = lytikos::cocg(exec, H, preconditioner, b, x);

  const auto field = waves.sample(exec, x, {{1.5, 1.5, 1}, {1.5, 1.5, 3}, {1.5, 1.5, 5}});
  if (slabs.comm().rank() == 0) {
    std::printf("%s: residual %.1e; |u| is %.4f, %.4f and %.4f\n", to_string(report.status),
                report.residual, std::abs(field[0]), std::abs(field[1]), std::abs(field[2]));
  }
  return static_cast<bool>(report);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  Kokkos::initialize(argc, argv);
  const bool solved = solve(MPI_COMM_WORLD);
  Kokkos::finalize();
  MPI_Finalize();
  return solved ? 0 : 1;
}
