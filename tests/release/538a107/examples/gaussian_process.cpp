// The log-likelihood of a Gaussian process. Rounding makes a smooth kernel's matrix indefinite, so
// jitter is added to its diagonal until Cholesky succeeds.
#include <cstdio>

#include <lytikos/dense/cholesky.hpp>
#include <lytikos/dense/host_copy.hpp>

using lytikos::Index;

constexpr Index n = 600;

struct Covariance {
  double jitter;
  KOKKOS_FUNCTION double operator()(Index i, Index j) const {
    const double distance = 0.01 * double(i - j);
    return 1 / (1 + distance * distance) + (i == j ? jitter : 0);
  }
};

/// The kernel's own bump, for which yᵀ K⁻¹ y is 1.
struct Observation {
  KOKKOS_FUNCTION double operator()(Index i, Index) const { return Covariance{0}(i, n / 2); }
};

bool solve(MPI_Comm comm) {
  const Kokkos::DefaultExecutionSpace exec;
  const lytikos::ProcessGrid grid(comm);
  lytikos::DenseMatrix<double> k(grid, n, n), y(grid, n, 1);
  y.fill(Observation{});

  for (const double jitter : {0.0, 1e-10, 1e-8, 1e-6}) {
    k.fill(Covariance{jitter});
    auto factor = lytikos::cholesky(exec, std::move(k));
    if (!factor) {
      k = std::move(factor).release();
      continue;
    }
    factor.solve_lower(exec, y);  // yᵀ K⁻¹ y = ‖L⁻¹ y‖²
    const Kokkos::View<double**, Kokkos::HostSpace> whitened("whitened", n, 1);
    lytikos::gather<double>(exec, y, whitened, 0);
    if (grid.all().rank() != 0) return true;
    double fit = 0;
    for (Index i = 0; i < n; ++i) fit += whitened(i, 0) * whitened(i, 0);
    const double likelihood = -(fit + factor.log_determinant() + n * std::log(2 * M_PI)) / 2;
    std::printf("jitter %g: log-likelihood %.2f, with yᵀ K⁻¹ y = %.6f\n", jitter, likelihood, fit);
    return std::abs(fit - 1) < 1e-4;
  }
  return false;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  Kokkos::initialize(argc, argv);
  const bool solved = solve(MPI_COMM_WORLD);
  Kokkos::finalize();
  MPI_Finalize();
  return solved ? 0 : 1;
}
