#include "drivers/invert/report.hpp"

#include <cmath>
#include <complex>
#include <map>
#include <string>
#include <vector>

#include "drivers/frame/peak_memory.hpp"
#include "drivers/frame/phrases.hpp"
#include "drivers/helmholtz/results.hpp"

namespace lytikos::drivers {
namespace {

struct StageSummary {
  double frequency;
  Index iterations;
  double first_misfit, misfit;
  StageEnd end;
  std::array<double, 2> errors = {NAN, NAN};
};

std::vector<StageSummary> stages_of(const InversionResult& result,
                                    const std::vector<double>& frequencies) {
  std::vector<StageSummary> stages;
  for (std::size_t n = 0; n < result.history.size(); ++n) {
    const InversionStep& step = result.history[n];
    if (n + 1 < result.history.size() && result.history[n + 1].stage == step.stage) continue;
    const bool has_end = static_cast<std::size_t>(step.stage) < result.stage_ends.size();
    stages.push_back({step.frequency, step.iteration,
                      result.history[n - smaller<std::size_t>(n, step.iteration)].misfit,
                      step.misfit, has_end ? result.stage_ends[step.stage] : StageEnd::earlier});
  }
  // A stage whose first solves failed has no step in the history.
  for (std::size_t stage = stages.size(); stage < result.stage_ends.size(); ++stage)
    stages.push_back({frequencies[stage], 0, std::nan(""), std::nan(""), result.stage_ends[stage]});
  for (std::size_t stage = 0; stage < result.stage_errors.size(); ++stage)
    stages.at(stage).errors = result.stage_errors[stage];
  return stages;
}

void add_list_of_stages(Report& report, const std::vector<StageSummary>& stages) {
  std::vector<Report> list;
  for (const StageSummary& stage : stages) {
    list.emplace_back()
        .add("frequency", stage.frequency)
        .add("iterations", stage.iterations)
        .add("first_misfit", stage.first_misfit)
        .add("misfit", stage.misfit)
        .add("first_error_estimate", stage.errors[0])
        .add("error_estimate", stage.errors[1])
        .add("ended", to_string(stage.end));
  }
  report.add("stages", list);
}

std::string phrase_for(StageEnd end) {
  if (end == StageEnd::iterations) return "took all iterations";
  if (end == StageEnd::fitted) return "fitted the data";
  return end == StageEnd::earlier ? "ended in an earlier run" : to_string(end);
}

/// Adds a line on how the stages ended, and one for each of the first and the last few.
void add_summary_of_stages(Report& report, const std::vector<StageSummary>& stages) {
  constexpr std::size_t first_shown = 3, last_shown = 3;
  std::map<StageEnd, int> ends;
  for (const StageSummary& stage : stages) ++ends[stage.end];
  std::string tally;
  for (const auto& [end, count] : ends) {
    tally.append(tally.empty() ? ": " : ", ").append(std::to_string(count)).append(" ");
    tally.append(phrase_for(end));
  }
  report.add("stages", std::to_string(stages.size()) + tally);
  const bool shows_all = stages.size() <= first_shown + 1 + last_shown;
  for (std::size_t n = 0; n < stages.size(); ++n) {
    const StageSummary& stage = stages[n];
    if (shows_all || n < first_shown || n + last_shown >= stages.size()) {
      report.add("", "frequency " + number_text(stage.frequency) + ": misfit " +
                         number_text(stage.first_misfit, 3) + " to " +
                         number_text(stage.misfit, 3) + " in " +
                         counted(stage.iterations, "iteration") +
                         (stage.end == StageEnd::iterations ? "" : ", " + phrase_for(stage.end)));
    } else if (n == first_shown) {
      report.add("", "... " + std::to_string(stages.size() - first_shown - last_shown) +
                         " more, which --json lists");
    }
  }
}

void add_amplitudes(Report& report, const std::vector<std::complex<double>>& amplitudes,
                    bool detailed) {
  std::vector<Report> list(amplitudes.size());
  std::vector<double> sizes(amplitudes.size());
  for (std::size_t n = 0; n < amplitudes.size(); ++n) {
    list[n].add("solve", n).add("real", amplitudes[n].real()).add("imag", amplitudes[n].imag());
    sizes[n] = std::abs(amplitudes[n]);
  }
  if (detailed) report.add("amplitudes", list);
  else if (!sizes.empty())
    report.add("amplitudes", std::to_string(sizes.size()) + ", of magnitude " + span_of(sizes));
}

}  // namespace

Report inversion_report(const Options& options, const HelmholtzRun& run,
                        const InversionResult& result, bool has_amplitudes, Index resumed,
                        double seconds) {
  const bool detailed = options.flag("json");
  const std::vector<StageSummary> stages = stages_of(result, run.experiment.frequencies());
  Index iterations = 0;
  for (const StageSummary& stage : stages) iterations += stage.iterations;
  const WaveModel& model = run.model.waves;
  Report report;
  report.add("status", result.status)
      .add("misfit", result.misfit)
      .add("relative_misfit", result.misfit / result.energy)
      .add("iterations", iterations)
      .add("evaluations", result.evaluations)
      .add("phase_error", model.phase_error(run.experiment.frequencies().back()))
      .add_all(error_report(result, detailed))
      .add("direct", result.plan.direct)
      .add_all(plan_report(result, detailed))
      .add("residual", result.residual)
      .add("seconds", seconds)
      .add("peak_host_bytes", Bytes{peak_host_memory(model.comm())});
  if (model.shape().damping > 0) report.add("damping", model.shape().damping);
  if (resumed > 0) report.add("resumed", resumed);
  if (detailed) add_list_of_stages(report, stages);
  else if (!stages.empty()) add_summary_of_stages(report, stages);
  if (has_amplitudes) add_amplitudes(report, result.amplitudes, detailed);
  return report;
}

}  // namespace lytikos::drivers
