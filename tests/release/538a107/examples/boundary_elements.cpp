// Plane waves scattered by a sound-soft unit sphere. The single-layer equation is collocated on
// patches of equal area, factored once, and solved for many incidences.
#include <cstdio>

#include <lytikos/dense/host_copy.hpp>
#include <lytikos/dense/lu.hpp>

using lytikos::Index;
using Complex = Kokkos::complex<double>;

constexpr Index patches = 600, incidences = 20;
constexpr double k = 2, area = 4 * M_PI / patches;

KOKKOS_INLINE_FUNCTION Complex phase(double angle) { return Kokkos::exp(Complex(0, angle)); }

/// The cosine between point i of m and point j of n, each on a spiral that covers the sphere.
KOKKOS_INLINE_FUNCTION double cosine(Index i, Index m, Index j, Index n) {
  const double u = 1 - (2.0 * i + 1) / m, v = 1 - (2.0 * j + 1) / n, golden_angle = 2.39996322973;
  return u * v +
         lytikos::math::sqrt((1 - u * u) * (1 - v * v)) * phase(golden_angle * (i - j)).real();
}

/// exp(ikr) / 4πr, integrated over patch j. At its own centre a patch counts as a disc.
struct SingleLayer {
  KOKKOS_FUNCTION Complex operator()(Index i, Index j) const {
    if (i == j) return (phase(k * lytikos::math::sqrt(area / M_PI)) - 1.0) / Complex(0, 2 * k);
    const double r = lytikos::math::sqrt(2 - 2 * cosine(i, patches, j, patches));
    return area / (4 * M_PI * r) * phase(k * r);
  }
};

struct MinusIncidentWave {
  KOKKOS_FUNCTION Complex operator()(Index i, Index wave) const {
    return -phase(k * cosine(i, patches, wave, incidences));
  }
};

bool solve(MPI_Comm comm) {
  const Kokkos::DefaultExecutionSpace exec;
  const lytikos::ProcessGrid grid(comm);
  lytikos::DenseMatrix<Complex> a(grid, patches, patches), density(grid, patches, incidences);
  a.fill(SingleLayer{});
  density.fill(MinusIncidentWave{});

  const auto factor = lytikos::lu(exec, std::move(a));
  if (!factor) return false;
  factor.solve(exec, density);

  const Kokkos::View<Complex**, Kokkos::HostSpace> whole("density", patches, incidences);
  lytikos::gather<Complex>(exec, density, whole, 0);
  if (grid.all().rank() != 0) return true;
  // By the series for a sphere, for every incidence.
  const Complex exact = -4 * M_PI * phase(-k);
  double worst = 0;
  for (Index wave = 0; wave < incidences; ++wave) {
    Complex total = 0;
    for (Index i = 0; i < patches; ++i) total += area * whole(i, wave);
    worst = std::max(worst, Kokkos::abs(total / exact - 1.0));
  }
  std::printf("the total density is within %.1f%% of the exact one\n", 100 * worst);
  return worst < 0.03;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  Kokkos::initialize(argc, argv);
  const bool solved = solve(MPI_COMM_WORLD);
  Kokkos::finalize();
  MPI_Finalize();
  return solved ? 0 : 1;
}
