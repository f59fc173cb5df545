// A source in water above rock, and the field at a receiver.
#include <cstdio>

#include <lytikos/comm/share_cores.hpp>
#include <lytikos/sparse/shots.hpp>

bool solve(const lytikos::Communicator& comm) {
  lytikos::Medium shape;
  shape.nodes = {81, 41, 61};
  shape.spacing = {10, 10, 10};
  const auto load = [n = shape.nodes](lytikos::Range planes) {
    lytikos::Material material{planes};
    material.speed.reals.resize(planes.size() * n[1] * n[2]);
    for (std::size_t at = 0; at < material.speed.reals.size(); ++at)
      material.speed.reals[at] = at % n[2] < 40 ? 1500 : 2500;
    return material;
  };
  const double frequency = 12;
  const lytikos::Point source{100, 200, 25}, receiver{700, 200, 25};

  const lytikos::DefaultExecution exec;
  lytikos::WaveModel model(comm, shape, load, {6.0});  // points per wavelength
  lytikos::ShotSolver<Kokkos::complex<double>> solver(exec, model, frequency);
  const auto report = solver.solve(exec, {frequency, {{source}}});
  const auto heard = solver.at(exec, {receiver});

  if (comm.rank() == 0) {
    std::printf("%s with the %s preconditioner: |u| is %.3g, with an estimated error of %.1g\n",
                to_string(report.status), to_string(report.strategy.preconditioner),
                std::abs(heard[0]), report.error_estimate);
  }
  return static_cast<bool>(report);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  lytikos::share_cores(MPI_COMM_WORLD);
  Kokkos::initialize(argc, argv);
  const bool solved = solve(MPI_COMM_WORLD);
  Kokkos::finalize();
  MPI_Finalize();
  return solved ? 0 : 1;
}
