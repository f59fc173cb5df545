#include "drivers/helmholtz/results.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <vector>

#include <lytikos/sparse/settings.hpp>

#include "drivers/frame/peak_memory.hpp"
#include "drivers/frame/phrases.hpp"
#include "drivers/helmholtz/choices.hpp"

namespace lytikos::drivers {
namespace {

/// Adds each rank's slab if the report is `detailed`, and otherwise one line on all of them.
void add_slabs(Report& report, const Communicator& world, const HelmholtzRun& run, int groups,
               bool detailed) {
  const int size = world.size() / groups;
  const Slabs slabs(world.split(world.rank() / size, 0), run.largest_grid().grid(),
                    run.options.weights);
  const std::vector<int> on_device = world.all_gather<int>(run.on_device);
  std::vector<Report> ranks(world.size());
  std::vector<double> planes(world.size());
  for (int rank = 0; rank < world.size(); ++rank) {
    planes[rank] = static_cast<double>(slabs.planes_of(rank % size).size());
    ranks[rank]
        .add("rank", rank)
        .add("runs_on", on_device[rank] ? "device" : "host")
        .add("planes", slabs.planes_of(rank % size).size());
  }
  const auto devices = std::count(on_device.begin(), on_device.end(), 1);
  if (detailed) {
    report.add("slabs", ranks);
  } else {
    report.add("slabs",
               span_of(planes) + " planes on each of " + counted(world.size(), "rank") +
                   (devices > 0 ? ", " + std::to_string(devices) + " of them on devices" : ""));
  }
}

/// Adds a line on all the solves, and one on those that failed.
void add_summary_of_solves(Report& report, const Experiment& experiment,
                           const std::vector<io::SolveSummary>& solves) {
  std::vector<double> iterations;
  std::vector<std::size_t> failed;
  for (std::size_t n = 0; n < solves.size(); ++n) {
    iterations.push_back(static_cast<double>(solves[n].iterations));
    if (solves[n].status != Status::ok) failed.push_back(n);
  }
  const std::set<double> shots(experiment.labels.begin(), experiment.labels.end());
  const std::vector<double> frequencies = experiment.frequencies();
  const std::string span = span_of(iterations);
  report.add("solves", std::to_string(solves.size()) + ": " + counted(shots.size(), "shot") +
                           " at " + counted(frequencies.size(), "frequency", "frequencies") + " (" +
                           span_of(frequencies) + "), each in " + span +
                           (span == "1" ? " iteration" : " iterations"));
  if (failed.empty()) return;
  const std::size_t first = failed.front();
  report.add("failed", std::to_string(failed.size()) + ", the first is solve " +
                           std::to_string(first) + " (shot " +
                           number_text(experiment.labels[first]) + " at frequency " +
                           number_text(experiment.shots[first].frequency) + ")");
}

}  // namespace

Report plan_report(const SurveyReport& survey, bool detailed) {
  Report report;
  if (survey.plan.direct) report.add(wave_precision_setting, std::optional(survey.plan.mixed));
  const double compression =
      survey.plan.direct ? survey.plan.compression : survey.plan.coarse_compression;
  if (survey.plan.has_factor() && compression > 0)
    report.add(compression_setting.name, compression);
  if (detailed || survey.plan.block > 1) report.add("block", survey.plan.block);
  if (detailed || survey.groups > 1) report.add("groups", survey.groups);
  return report;
}

Report error_report(const SurveyReport& survey, bool detailed) {
  Report report;
  if (detailed || !std::isnan(survey.error_estimate))
    report.add("error_estimate", survey.error_estimate);
  return report;
}

Status overall_status(const HelmholtzOutcome& outcome) {
  for (const io::SolveSummary& solve : outcome.solves) {
    if (solve.status != Status::ok) return solve.status;
  }
  return outcome.report.status;
}

Report helmholtz_report(const Communicator& world, const HelmholtzRun& run,
                        const HelmholtzOutcome& outcome, bool detailed) {
  Index iterations = 0, restarts = 0;
  double seconds = 0, residual = 0;
  Preconditioning preconditioner = Preconditioning::none;
  std::vector<Report> solves;
  for (const io::SolveSummary& one : outcome.solves) {
    iterations += one.iterations;
    restarts += one.restarts;
    if (one.preconditioner != Preconditioning::none) preconditioner = one.preconditioner;
    seconds += one.seconds;
    residual = std::isnan(residual) || residual > one.residual ? residual : one.residual;
    const Index number = solves.size();
    const double frequency = run.experiment.shots[number].frequency;
    solves.emplace_back()
        .add("solve", number)
        .add("status", one.status)
        .add("shot", run.experiment.labels[number])
        .add("frequency", frequency)
        .add(method_setting.name, to_string(one.method))
        .add(preconditioning_setting, one.preconditioner)
        .add("grid", extents_text(run.model.shape(), run.model.waves.grid_at(frequency).grid()))
        .add("iterations", one.iterations)
        .add("seconds", one.seconds)
        .add("residual", one.residual);
  }
  const WaveModel& model = run.model.waves;
  const double highest = run.experiment.frequencies().back();
  const Medium medium = run.largest_grid();
  const Extents grid = medium.grid();
  Report report;
  report.add("status", overall_status(outcome))
      .add("grid", extents_text(medium, grid))
      .add("layer", extents_text(medium, medium.layer))
      .add("unknowns", grid[0] * grid[1] * grid[2])
      .add("points_per_wavelength",
           model.speeds().points_per_wavelength(model.grid_at(highest), highest))
      .add(stencil_setting, medium.stencil)
      .add(absorber_setting, medium.absorber)
      .add("phase_error", model.phase_error(highest))
      .add_all(error_report(outcome.report, detailed))
      .add(wave_scalar_setting, run.single)
      .add(method_setting.name,
           to_string(run.options.choice.method.value_or(outcome.solves.back().method)))
      .add(preconditioning_setting, preconditioner)
      .add("iterations", iterations)
      .add("restarts", restarts)
      .add("setup_seconds", outcome.report.setup_seconds)
      .add("seconds", seconds)
      .add("residual", residual)
      .add("peak_host_bytes", Bytes{peak_host_memory(world)});
  report.add_all(plan_report(outcome.report, detailed));
  if (outcome.resumed > 0) report.add("resumed", outcome.resumed);
  if (detailed) report.add("solves", solves);
  else if (solves.size() > 1) add_summary_of_solves(report, run.experiment, outcome.solves);
  if (detailed || !run.options.weights.empty())
    add_slabs(report, world, run, outcome.report.groups, detailed);
  return report;
}

}  // namespace lytikos::drivers
