// A lens between two boreholes, recovered from data that a finer grid gave.
#include <cstdio>

#include <lytikos/comm/share_cores.hpp>
#include <lytikos/sparse/inversion.hpp>

using Solver = lytikos::SurveySolver<Kokkos::complex<double>>;

/// A square kilometre, with a lens in its middle that is faster by `contrast`.
lytikos::WaveModel rock(const lytikos::Communicator& comm, lytikos::Index n, double contrast) {
  const double h = 1000.0 / (n - 1);
  lytikos::Medium shape;
  shape.nodes = {n, 1, n};
  shape.spacing = {h, h, h};
  shape.planar = true;
  const auto load = [=](lytikos::Range planes) {
    lytikos::Material material{planes};
    for (lytikos::Index at = planes.begin * n; at < planes.end * n; ++at) {
      const lytikos::Index i = at / n, k = at % n;
      const double r = std::hypot(i * h - 500, k * h - 500);
      material.speed.reals.push_back(2000 + contrast * std::exp(-r * r / 2e4));
    }
    return material;
  };
  return {comm, shape, load};
}

bool recover(const lytikos::Communicator& comm) {
  lytikos::Survey survey;
  for (int depth = 50; depth < 1000; depth += 100) {
    for (const double frequency : {4.0, 8.0})
      survey.shots.push_back({frequency, {{lytikos::Point{30, 0, 1.0 * depth}}}});
    survey.receivers.push_back({970, 0, 1.0 * depth});
  }
  const lytikos::DefaultExecution exec;
  lytikos::WaveModel truth = rock(comm, 101, 200), model = rock(comm, 41, 0);
  const auto observed = Solver(exec, truth, survey).simulate(exec);

  Solver solver(exec, model, survey);
  lytikos::InversionOptions options;
  options.iterations = 8;
  options.bounds = {1800, 2500};
  const auto result = lytikos::invert(exec, solver, observed.data, options);
  const std::vector<double> speeds = model.values();  // this rank's planes

  double fastest = 0;
  for (const double speed : speeds) fastest = std::max(fastest, speed);
  fastest = comm.max(fastest);
  if (comm.rank() == 0) {
    std::printf("%.2g of the data's energy is unexplained, and the lens reaches %.0f m/s\n",
                result.misfit / result.energy, fastest);
  }
  return observed && result && std::abs(fastest - 2200) < 100;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  lytikos::share_cores(MPI_COMM_WORLD);
  Kokkos::initialize(argc, argv);
  const bool recovered = recover(MPI_COMM_WORLD);
  Kokkos::finalize();
  MPI_Finalize();
  return recovered ? 0 : 1;
}
