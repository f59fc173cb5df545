#include <sstream>

#include "drivers/frame/krylov_options.hpp"
#include "drivers/frame/progress.hpp"
#include "drivers/helmholtz/choices.hpp"
#include "drivers/helmholtz/layout.hpp"
#include "drivers/helmholtz/placement.hpp"
#include "drivers/helmholtz/results.hpp"
#include "drivers/subcommands.hpp"

namespace lytikos::drivers {
namespace {

std::vector<Option> helmholtz_options() {
  constexpr Option::Role repeated = Option::Role::repeated;
  return {
      option_for(model_setting),
      {"n", "N|NXxNYxNZ|NXxNZ", "64", "Its grid, with the absorbing layer"},
      {"ppw", "POINTS", "10", "Its points per shortest wavelength"},
      input_file("velocity", "Speeds as .npy, of shape (nx, ny, nz) or (nx, nz)"),
      input_file("index", "Refractive indices, likewise"),
      {"spacing", "H|HX,HY,HZ", "", "The distance between a file's nodes"},
      {"frequency", "F[,F...]", "", "In cycles per unit of time"},
      {"wavelength", "L[,L...]", "", "In vacuum, with --index"},
      {"layer", "CELLS", "", "The absorbing layer (default: 1.5 wavelengths)"},
      {"free-surface", "FACE[,FACE...]", "", "Where the field is zero: xmin, xmax, ... zmax"},
      option_for(dispersion_setting),
      {"source", "X,Y,Z", "",
       "A unit point source; each use adds a solve (default: the model's own)", repeated},
      input_file("sources", "A table with x, y, z, and if wanted frequency, real, imag, shot"),
      {"plane-wave", "DX,DY,DZ", "", "Find what a plane wave in this direction scatters; likewise",
       repeated},
      {"background", "VALUE", "", "The plane wave's speed or index (default: the first node's)"},
      input_file("receivers", "A table with x, y, z"),
      option_for(method_setting),
      option_for(multigrid_setting),
      option_for(wave_scalar_setting),
      tolerance_option(),
      iterations_option(),
      {"cpu-ranks", "COUNT", "0", "In a GPU build, the ranks of each node that use CPU cores"},
      {"weights", "W0,W1,...|auto", "", "Each rank's share of the planes (default: equal)"},
      output_file("output", "Write the field without the layer, as .npy, or .h5 with .xdmf"),
      output_file("receiver-output", "Write the field at the receivers, as CSV"),
      output_file("history", "Write the residual of each iteration, as CSV"),
      output_file("plot", "Draw slices of the first field, as .png"),
      {"resume", "", "", "Keep the solves of a run that was cut off, and do the rest"}};
}

io::SurveyPaths survey_paths(const Options& options) {
  return {options.given("output") ? options.file("output", {".npy", ".h5"}) : "",
          options.text("receiver-output"), options.text("history"),
          options.given("plot") ? options.file("plot", {".png"}) : ""};
}

void settle_solver(const Options& options, HelmholtzRun& run) {
  const std::vector<double> frequencies = run.experiment.frequencies();
  const Medium medium = run.model.medium(frequencies.front());
  run.multigrid = options.choice(multigrid_setting);
  const bool multigrid = std::any_of(frequencies.begin(), frequencies.end(),
                                     [&](double each) { return run.has_multigrid_at(each); });
  run.job = {medium.grid(), options.choice(method_setting), multigrid,
             options.choice(wave_scalar_setting), medium.spacing};
  run.options = krylov_options(options);
  if (run.job.single && !options.given(tolerance_setting.name)) run.options.tolerance = 1e-4;
  run.keeps_fields = options.given("output");
  run.plots = options.given("plot");
}

void check_resolution(const Communicator& world, const HelmholtzRun& run) {
  const double highest = run.experiment.frequencies().back();
  run.model.speeds().check_resolution(run.model.shape(), highest);
  const double points = run.model.speeds().points_per_wavelength(run.model.shape(), highest);
  if (points > 8 - 1e-9) return;
  std::ostringstream text;
  text << "the grid has " << points << " points per wavelength at frequency " << highest
       << "; below 8, the phase drifts by a good part of a cycle in a few wavelengths";
  warn(world, text.str());
}

/// Returns the solves that need not be done again.
std::vector<io::SolveSummary> start_files(const Communicator& world, const Options& options,
                                          const HelmholtzRun& run, io::SurveyFiles& files) {
  const bool resume = options.flag("resume");
  if (files.companions().empty()) {
    if (resume) options.refuse("resume", "it needs the output options of the run that was cut off");
    return {};
  }
  io::SurveyFiles::Start start = files.start(layout_of(run), resume);
  if (resume && start.finished.empty())
    warn(world, "there is nothing to resume, so the run starts from the first solve");
  if (start.dropped > 0) {
    warn(world, "a run that was cut off left " + std::to_string(start.dropped) +
                    " solves, which the first new one will overwrite; --resume keeps them");
  }
  return std::move(start.finished);
}

Status run_helmholtz(const Communicator& world, const Options& options) {
  io::SurveyFiles files(world, survey_paths(options));
  options.keep_apart(world, files.companions(), "the run also writes");
  SpeedModel model(world, options);
  const Experiment experiment(world, options, model);
  HelmholtzRun run{model, experiment};
  settle_solver(options, run);
  check_resolution(world, run);
  place_run(world, options, run);
  if (options.given("plane-wave") && !model.ends_in_background()) {
    warn(world, "the model differs from the background on its faces, so the scatterer is cut off");
  }

  const std::vector<io::SolveSummary> finished = start_files(world, options, run, files);
  const HelmholtzOutcome outcome = [&] {
    ProgressLine progress(world, options, "solving");
    HelmholtzRun watched = run;
    watched.options.progress = progress.callback();
    return solve_helmholtz(world, watched, finished, files);
  }();
  files.finish();

  const Status status = overall_status(outcome);
  if (status != Status::ok && (run.keeps_fields || run.plots || !experiment.receivers.empty())) {
    warn(world, "the output holds the last iterate, which does not meet the tolerance");
  }
  helmholtz_report(world, run, outcome, options.flag("json")).print(world, options);
  return status;
}

}  // namespace

Subcommand helmholtz_subcommand() {
  return {"helmholtz", "Find the wave field in a velocity or refractive-index model",
          helmholtz_options(), run_helmholtz};
}

}  // namespace lytikos::drivers
