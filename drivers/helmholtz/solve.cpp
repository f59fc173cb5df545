#include "drivers/helmholtz/solve.hpp"

#include <lytikos/core/compat/device.hpp>
#include <lytikos/sparse/multigrid.hpp>

namespace lytikos::drivers {
namespace {

/// Through the first source, or through the middle.
Point plot_centre(const Medium& medium, const Shot& shot) {
  if (!shot.sources.empty()) return shot.sources.front().position;
  Point centre{};
  for (int axis = 0; axis < 3; ++axis) {
    centre[axis] = 0.5 * (medium.nodes[axis] - 1) * medium.spacing[axis];
  }
  return centre;
}

template <class Scalar, class Exec>
ShotOutcome solve_shot(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
                       const std::optional<Multigrid<Scalar, Exec>>& M, const HelmholtzRun& run,
                       Index number, const KrylovOptions& options) {
  const Shot& shot = run.experiment.shots[number];
  const Wavefield<Scalar, Exec> waves(H);
  const auto x = H.make_vector(exec);
  auto b = H.make_vector(exec);
  if (shot.wave) waves.illuminate(exec, *shot.wave, b);
  else waves.radiate(exec, shot.sources, b);

  const Krylov solve{run.job.method};
  KrylovReport report = M ? solve(exec, H, *M, b, x, options) : solve(exec, H, b, x, options);
  b = {};

  io::Plot* const plot = number == 0 ? run.plot : nullptr;
  if (run.output || plot) {
    const Medium& medium = H.medium();
    const auto field = waves.on_model(exec, x);
    const io::FieldSlab slab{number, medium.planes_owned(H.slabs()), field.data(), run.job.single};
    if (run.output) run.output(slab);
    if (plot) plot->cut(medium, medium.planes_read(H.slabs()), slab, plot_centre(medium, shot));
  }
  return {std::move(report), waves.sample(exec, x, run.experiment.receivers)};
}

template <class Scalar, class Exec>
HelmholtzOutcome solve_all(const Communicator& world, const HelmholtzRun& run) {
  const Exec exec;
  const std::vector<Shot>& shots = run.experiment.shots;
  HelmholtzOutcome outcome{std::vector<ShotOutcome>(shots.size())};
  Index done = 0;
  KrylovOptions options = run.options;
  if (options.progress) {
    options.progress = [&](double share) { run.options.progress((done + share) / shots.size()); };
  }
  for (const double frequency : run.experiment.frequencies()) {
    const double begin = wall_time();
    const Medium medium = run.model.medium(frequency);
    const Slabs slabs(world, medium.grid(), run.weights);
    run.model.load(medium.planes_read(slabs));
    const HelmholtzOperator<Scalar, Exec> H(exec, slabs, medium, frequency);
    std::optional<Multigrid<Scalar, Exec>> M;
    if (run.job.multigrid) M.emplace(exec, H);
    exec.fence();
    outcome.setup_seconds += wall_time() - begin;

    for (std::size_t number = 0; number < shots.size(); ++number) {
      if (shots[number].frequency != frequency) continue;
      outcome.shots[number] = solve_shot(exec, H, M, run, number, options);
      ++done;
    }
  }
  return outcome;
}

template <class Exec>
HelmholtzOutcome solve_on(const Communicator& world, const HelmholtzRun& run) {
  return run.job.single ? solve_all<Kokkos::complex<float>, Exec>(world, run)
                        : solve_all<Kokkos::complex<double>, Exec>(world, run);
}

}  // namespace

HelmholtzOutcome solve_helmholtz(const Communicator& world, const HelmholtzRun& run) {
  if (run.on_device) return solve_on<DefaultExecution>(world, run);
  return solve_on<HostExecution>(world, run);
}

}  // namespace lytikos::drivers
