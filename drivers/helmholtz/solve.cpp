#include "drivers/helmholtz/solve.hpp"

#include <lytikos/core/compat/device.hpp>
#include <lytikos/io/plot.hpp>
#include <lytikos/sparse/multigrid.hpp>

#include "drivers/frame/program.hpp"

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

io::SolveSummary summary_of(const KrylovReport& report, Method first) {
  return {report.status,     report.restarts.empty() ? first : report.restarts.back().method,
          report.iterations, static_cast<Index>(report.restarts.size()),
          report.seconds,    report.residual};
}

void warn_of_breakdowns(const Communicator& world, Index number, const KrylovReport& report) {
  for (const Restart& restart : report.restarts) {
    if (restart.cause != Status::breakdown) continue;
    warn(world, "solve " + std::to_string(number) + " had a breakdown after " +
                    std::to_string(restart.iteration) + " iterations, and restarted with " +
                    to_string(restart.method));
  }
}

template <class Scalar, class Exec>
io::SolveSummary solve_shot(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
                            const std::optional<Multigrid<Scalar, Exec>>& M,
                            const HelmholtzRun& run, Index number, const KrylovOptions& options,
                            io::SurveyFiles& files) {
  const Shot& shot = run.experiment.shots[number];
  const Wavefield<Scalar, Exec> waves(H);
  const auto x = H.make_vector(exec);
  auto b = H.make_vector(exec);
  if (shot.wave) waves.illuminate(exec, *shot.wave, b);
  else waves.radiate(exec, shot.sources, b);

  const Krylov solve{run.job.method};
  KrylovReport report = M ? solve(exec, H, *M, b, x, options) : solve(exec, H, b, x, options);
  b = {};
  warn_of_breakdowns(H.comm(), number, report);

  const Medium& medium = H.medium();
  const bool plots = run.plots && number == 0;
  Array<Scalar, Kokkos::HostSpace> field;
  if (run.keeps_fields || plots) field = waves.on_model(exec, x);
  io::SolveResults results{summary_of(report, run.job.method),
                           shot.frequency,
                           {medium.planes_owned(H.slabs()), field.data(), run.job.single},
                           waves.sample(exec, x, run.experiment.receivers),
                           std::move(report.history)};
  if (plots) {
    results.plot = io::plot_field(H.comm(), medium, medium.planes_read(H.slabs()), results.field,
                                  plot_centre(medium, shot));
  }
  files.add(results);
  return results.summary;
}

template <class Scalar, class Exec>
void solve_rest(const Communicator& world, const HelmholtzRun& run, io::SurveyFiles& files,
                HelmholtzOutcome& outcome) {
  const Exec exec;
  const std::vector<Shot>& shots = run.experiment.shots;
  const auto count = static_cast<Index>(shots.size());
  Index next = outcome.resumed;
  KrylovOptions options = run.options;
  if (options.progress) {
    options.progress = [&](double share) {
      run.options.progress((next - outcome.resumed + share) / (count - outcome.resumed));
    };
  }
  while (next < count) {
    const double begin = wall_time(), frequency = shots[next].frequency;
    const Medium medium = run.model.medium(frequency);
    const Slabs slabs(world, medium.grid(), run.weights);
    run.model.load(medium.planes_read(slabs));
    const HelmholtzOperator<Scalar, Exec> H(exec, slabs, medium, frequency);
    std::optional<Multigrid<Scalar, Exec>> M;
    if (run.has_multigrid_at(frequency)) M.emplace(exec, H);
    exec.fence();
    outcome.setup_seconds += wall_time() - begin;

    for (; next < count && shots[next].frequency == frequency; ++next) {
      outcome.solves.push_back(solve_shot(exec, H, M, run, next, options, files));
    }
  }
}

template <class Exec>
void solve_rest_on(const Communicator& world, const HelmholtzRun& run, io::SurveyFiles& files,
                   HelmholtzOutcome& outcome) {
  if (run.job.single) solve_rest<Kokkos::complex<float>, Exec>(world, run, files, outcome);
  else solve_rest<Kokkos::complex<double>, Exec>(world, run, files, outcome);
}

}  // namespace

bool HelmholtzRun::has_multigrid_at(double frequency) const {
  return multigrid ? *multigrid
                   : multigrid_pays(model.medium(frequency), model.speeds(), frequency);
}

HelmholtzOutcome solve_helmholtz(const Communicator& world, const HelmholtzRun& run,
                                 const std::vector<io::SolveSummary>& finished,
                                 io::SurveyFiles& files) {
  HelmholtzOutcome outcome{finished, static_cast<Index>(finished.size())};
  if (run.on_device) solve_rest_on<DefaultExecution>(world, run, files, outcome);
  else solve_rest_on<HostExecution>(world, run, files, outcome);
  return outcome;
}

}  // namespace lytikos::drivers
