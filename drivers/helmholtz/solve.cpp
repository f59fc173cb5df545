#include "drivers/helmholtz/solve.hpp"

#include <algorithm>

#include <lytikos/core/compat/device.hpp>
#include <lytikos/io/plot.hpp>

#include "drivers/frame/program.hpp"

namespace lytikos::drivers {
namespace {

io::SolveSummary summary_of(const HelmholtzReport& report) {
  return {report.status,
          report.strategy.method,
          report.iterations,
          static_cast<Index>(report.restarts.size()),
          report.seconds,
          report.residual,
          report.strategy.preconditioner};
}

void warn_of_changes(const Communicator& world, Index number, const Strategy& first,
                     const HelmholtzReport& report) {
  const auto name = [](const Strategy& strategy) {
    return std::string(to_string(strategy.method)) + " and the preconditioner " +
           to_string(strategy.preconditioner);
  };
  const auto is_change = [](const Restart& restart) {
    return restart.cause == Status::not_converged;
  };
  if (std::any_of(report.restarts.begin(), report.restarts.end(), is_change)) {
    warn(world, "solve " + std::to_string(number) + " stalled with " + name(first) +
                    ", and went on with " + name(report.strategy));
  }
  for (const Restart& restart : report.restarts) {
    if (restart.cause != Status::breakdown) continue;
    warn(world, "solve " + std::to_string(number) + " had a breakdown after " +
                    std::to_string(restart.iteration) + " iterations, and restarted with " +
                    to_string(restart.method));
  }
}

std::string plot_of(UserModel& model, const Shot& shot, const io::FieldSlab& field) {
  std::vector<Point> sources(shot.sources.size());
  for (std::size_t n = 0; n < sources.size(); ++n) sources[n] = shot.sources[n].position;
  return io::plot_field(model.waves.comm(), model.waves.on_planes(field.planes), field, sources,
                        model.holds_indices());
}

template <class Scalar, class Exec>
io::SolveSummary solve_shot(const Exec& exec, ShotSolver<Scalar, Exec>& solver,
                            const HelmholtzRun& run, Index number, const KrylovOptions& options,
                            io::SurveyFiles& files) {
  const Shot& shot = run.experiment.shots[number];
  const Strategy first = solver.strategy();
  HelmholtzReport report = solver.solve(exec, shot, options);
  warn_of_changes(solver.matrix().comm(), number, first, report);

  const bool plots = run.plots && number == 0;
  Array<Scalar, Kokkos::HostSpace> field;
  if (run.keeps_fields || plots) field = solver.field(exec);
  io::SolveResults results{summary_of(report),
                           shot,
                           {solver.planes(), field.data(), run.job.single},
                           {},
                           std::move(report.history)};
  const std::vector<Index> listeners = run.experiment.listeners(number);
  std::vector<Point> points(listeners.size());
  for (std::size_t n = 0; n < points.size(); ++n)
    points[n] = run.experiment.receivers[listeners[n]];
  const std::vector<std::complex<double>> heard = solver.at(exec, points);
  for (std::size_t n = 0; n < points.size(); ++n) results.at_receivers[listeners[n]] = heard[n];
  if (plots) results.plot = plot_of(run.model, shot, results.field);
  files.add(results);
  return results.summary;
}

template <class Scalar, class Exec>
void solve_rest(const HelmholtzRun& run, io::SurveyFiles& files, HelmholtzOutcome& outcome) {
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
    ShotSolver<Scalar, Exec> solver(exec, run.model.waves, frequency, run.choice, run.weights);
    exec.fence();
    outcome.setup_seconds += wall_time() - begin;

    for (; next < count && shots[next].frequency == frequency; ++next) {
      outcome.solves.push_back(solve_shot(exec, solver, run, next, options, files));
    }
  }
}

template <class Exec>
void solve_rest_on(const HelmholtzRun& run, io::SurveyFiles& files, HelmholtzOutcome& outcome) {
  if (run.job.single) solve_rest<Kokkos::complex<float>, Exec>(run, files, outcome);
  else solve_rest<Kokkos::complex<double>, Exec>(run, files, outcome);
}

}  // namespace

HelmholtzOutcome solve_helmholtz(const HelmholtzRun& run,
                                 const std::vector<io::SolveSummary>& finished,
                                 io::SurveyFiles& files) {
  HelmholtzOutcome outcome{finished, static_cast<Index>(finished.size())};
  if (run.on_device) solve_rest_on<DefaultExecution>(run, files, outcome);
  else solve_rest_on<HostExecution>(run, files, outcome);
  return outcome;
}

}  // namespace lytikos::drivers
