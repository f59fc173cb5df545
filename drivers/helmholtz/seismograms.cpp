#include "drivers/helmholtz/seismograms.hpp"

#include <lytikos/comm/memory_check.hpp>
#include <lytikos/core/message.hpp>

#include "drivers/frame/progress.hpp"
#include "drivers/helmholtz/results.hpp"
#include "drivers/helmholtz/wavelet_option.hpp"

namespace lytikos::drivers {
namespace {

/// Returns the shots of the first frequency. Those of each further one follow in the same order.
Survey gathers_of(const Experiment& experiment, std::size_t frequencies) {
  const std::size_t count = experiment.shots.size() / frequencies;
  Survey gathers{{experiment.shots.begin(), experiment.shots.begin() + count},
                 experiment.receivers};
  for (std::size_t shot = 0; shot < count; ++shot)
    gathers.active_receivers.push_back(experiment.receivers_of(shot));
  return gathers;
}

HelmholtzRun run_for_band(const Options& options, UserModel& model, const Experiment& experiment) {
  try {
    return {options, model, experiment};
  } catch (const InvalidArgument& error) {
    const double highest = model.frequencies.back();
    if (model.waves.speeds().points_per_wavelength(model.waves.grid_at(highest), highest) >= 2)
      throw;
    throw InvalidArgument(
        sentence(error.what(), "; the wavelet's spectrum reaches that frequency"));
  }
}

}  // namespace

std::vector<Option> seismogram_options() {
  return {output_file("seismograms", "Write the receivers' traces in time, as .sgy or .npy"),
          wavelet_option(),
          {"duration", "TIME", "", "Of those traces"},
          {"interval", "TIME", "", "Between their samples"}};
}

Status record_seismograms(const Communicator& world, const Options& options) {
  for (const char* name : {"wavelet", "duration", "interval", "receivers"})
    require(options.given(name), std::string("--seismograms needs --") + name);
  for (const char* other :
       {"frequency", "wavelength", "damping", "plane-wave", "plane-waves", "output",
        "receiver-output", "history", "plot", "plot-part", "plot-through", "resume"})
    options.exclude("seismograms", other);
  const io::OutputFile file(world, options.file("seismograms", {".sgy", ".segy", ".npy"}));
  const TraceSynthesis synthesis(given_wavelet(world, options), options.positive("duration"),
                                 options.positive("interval"));
  const std::size_t frequencies = synthesis.frequencies().size();
  UserModel model = read_model(world, options, {&synthesis});
  const Experiment experiment(world, options, model);
  const io::GatherWriter writer(file, gathers_of(experiment, frequencies), synthesis.samples(),
                                synthesis.interval(), model.shape().finest_step() / 100);
  if (io::model_format(file.path()) == io::ModelFormat::segy &&
      options.choice(units_setting)[1] != 1)
    options.refuse("units", "the times of SEG-Y are in seconds, and .npy has no unit");
  if (model.frequencies.back() > 0.5 / synthesis.interval()) {
    warn(world, sentence("the wavelet reaches the frequency ", model.frequencies.back(),
                         ", so the traces are aliased unless --interval is below ",
                         0.5 / model.frequencies.back()));
  }
  const HelmholtzRun run = run_for_band(options, model, experiment);
  double bytes = 0;
  for (std::size_t shot = 0; shot < experiment.shots.size(); ++shot)
    bytes += 16.0 * experiment.data_size(shot);
  require_memory(world, {world.rank() == 0 ? bytes : 0});

  SurveyData data(experiment.shots.size());
  HelmholtzOutcome outcome{std::vector<io::SolveSummary>(data.size())};
  {
    ProgressLine progress(world, options, "solving");
    run.with_solver(progress.callback(), [&](const auto& exec, auto& solver) {
      outcome.report = solver.run(exec, [&](const auto& result) {
        outcome.solves[result.shot] = summary_of(run, result);
        if (world.rank() == 0) data[result.shot] = result.data;
      });
    });
  }
  warn(world, outcome.report.warnings);
  warn(world, outcome.report.notes);
  warn(world, outcome.report.cause);
  if (outcome.report || outcome.report.misses_accuracy) {
    writer.write([&](Index shot, Index receiver) {
      std::vector<std::complex<double>> spectrum(frequencies);
      for (std::size_t n = 0; n < frequencies; ++n)
        spectrum[n] = data[n * data.size() / frequencies + shot][receiver];
      return synthesis.trace(spectrum);
    });
  }
  helmholtz_report(world, run, outcome, options.flag("json"))
      .add("samples", synthesis.samples())
      .add("damping", synthesis.damping())
      .print(world, options);
  return overall_status(outcome);
}

}  // namespace lytikos::drivers
