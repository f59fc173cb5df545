#include "drivers/helmholtz/solve.hpp"

#include <lytikos/core/message.hpp>
#include <lytikos/io/plot.hpp>

namespace lytikos::drivers {
namespace {

/// Adds what an earlier run found of the accuracy, and gives the model that run's grids.
void add_earlier_accuracy(const HelmholtzRun& run, HelmholtzOutcome& outcome) {
  WaveModel& model = run.model.waves;
  SurveyReport& report = outcome.report;
  double worst = NAN;
  bool misses = false;
  for (std::size_t n = 0; n < outcome.solves.size(); ++n) {
    const io::SolveSummary& solve = outcome.solves[n];
    worst = std::fmax(worst, solve.error_estimate);
    misses = misses || solve.misses_accuracy;
    model.refine(run.experiment.shots[n].frequency, solve.refinement);
  }
  const std::string excess = sentence(
      "the error of solves that an earlier run finished is estimated at ", two_digits(100 * worst),
      "%, above the accuracy; ", the_setting("overwrite"), " repeats them");
  if (misses && report) {
    report.status = Status::inaccurate;
    report.cause = excess;
  } else if (worst > model.gridding().accuracy.value_or(infinity) &&
             !(worst <= report.error_estimate)) {
    report.warnings.push_back(excess);
  }
  report.error_estimate = worst;
}

std::string plot_of(const HelmholtzRun& run, const Shot& shot, const std::vector<Index>& chosen,
                    const io::FieldSlab& field) {
  UserModel& model = run.model;
  std::vector<Point> receivers(chosen.size());
  for (std::size_t n = 0; n < chosen.size(); ++n)
    receivers[n] = run.experiment.receivers[chosen[n]];
  std::vector<Point> sources(shot.sources.size());
  for (std::size_t n = 0; n < sources.size(); ++n) sources[n] = shot.sources[n].position;
  return io::plot_field(model.waves.comm(), model.waves.on_planes(field.planes), field, sources,
                        model.holds_indices(), receivers, *run.plot);
}

template <class Scalar>
io::SolveSummary write_result(const HelmholtzRun& run, const ShotResult<Scalar>& result,
                              io::SurveyFiles& files) {
  const Communicator& world = run.model.waves.comm();
  io::SolveResults results{summary_of(run, result),
                           run.experiment.shots[result.shot],
                           {result.planes, result.field.data(), run.single},
                           {},
                           result.report.history};
  const std::vector<Index> receivers = run.experiment.receivers_of(result.shot);
  for (std::size_t n = 0; n < receivers.size() && world.rank() == 0; ++n)
    results.at_receivers.emplace_hint(results.at_receivers.end(), receivers[n], result.data[n]);
  if (run.plot && result.shot == 0)
    results.plot = plot_of(run, results.shot, receivers, results.field);
  files.add(result.shot, results, result.more_follow);
  return results.summary;
}

}  // namespace

HelmholtzOutcome solve_helmholtz(const HelmholtzRun& run, const io::SurveyFiles::Start& kept,
                                 io::SurveyFiles& files, const ProgressCallback& progress) {
  const auto count = static_cast<Index>(run.experiment.shots.size());
  HelmholtzOutcome outcome{kept.finished,
                           static_cast<Index>(kept.finished.size() + kept.ahead.size())};
  outcome.solves.resize(count);
  std::vector<Index> open;
  for (auto shot = static_cast<Index>(kept.finished.size()); shot < count; ++shot) {
    if (kept.ahead.count(shot) > 0) outcome.solves[shot] = kept.ahead.at(shot);
    else open.push_back(shot);
  }
  run.with_solver(progress, [&](const auto& exec, auto& solver) {
    const auto take = [&](const auto& result) {
      outcome.solves[result.shot] = write_result(run, result, files);
    };
    outcome.report =
        solver.run_shots(exec, take, open, run.keeps_fields ? count : run.plot.has_value());
  });
  if (outcome.resumed > 0) add_earlier_accuracy(run, outcome);
  return outcome;
}

}  // namespace lytikos::drivers
