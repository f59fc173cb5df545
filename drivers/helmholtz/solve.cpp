#include "drivers/helmholtz/solve.hpp"

#include <algorithm>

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

void warn_of_changes(const Communicator& world, Index number, const HelmholtzReport& report) {
  const auto name = [](const Strategy& strategy) {
    return std::string(to_string(strategy.method)) + " and the preconditioner " +
           to_string(strategy.preconditioner);
  };
  const auto is_change = [](const Restart& restart) {
    return restart.cause == Status::not_converged;
  };
  if (std::any_of(report.restarts.begin(), report.restarts.end(), is_change)) {
    warn(world, "solve " + std::to_string(number) + " stalled with " + name(report.first_strategy) +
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

template <class Scalar>
io::SolveSummary write_result(const HelmholtzRun& run, const ShotResult<Scalar>& result,
                              io::SurveyFiles& files) {
  const Communicator& world = run.model.waves.comm();
  warn_of_changes(world, result.shot, result.report);
  io::SolveResults results{summary_of(result.report),
                           run.experiment.shots[result.shot],
                           {result.planes, result.field.data(), run.job.single},
                           {},
                           result.report.history};
  const std::vector<Index> listeners = run.experiment.listeners_of(result.shot);
  for (std::size_t n = 0; n < listeners.size() && world.rank() == 0; ++n)
    results.at_receivers.emplace_hint(results.at_receivers.end(), listeners[n], result.heard[n]);
  if (run.plots && result.shot == 0) results.plot = plot_of(run.model, results.shot, results.field);
  files.add(results, result.more_follow);
  return results.summary;
}

}  // namespace

HelmholtzOutcome solve_helmholtz(const HelmholtzRun& run,
                                 const std::vector<io::SolveSummary>& finished,
                                 io::SurveyFiles& files, const ProgressCallback& progress) {
  HelmholtzOutcome outcome{finished, static_cast<Index>(finished.size())};
  const Index fields = run.keeps_fields ? run.experiment.shots.size() : run.plots;
  run.with_solver(progress, [&](const auto& exec, auto& solver) {
    const auto take = [&](const auto& result) {
      outcome.solves.push_back(write_result(run, result, files));
    };
    outcome.report = solver.run(exec, take, outcome.resumed, fields);
  });
  return outcome;
}

}  // namespace lytikos::drivers
