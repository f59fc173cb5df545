#include <sstream>

#include "drivers/frame/progress.hpp"
#include "drivers/helmholtz/placement.hpp"
#include "drivers/helmholtz/results.hpp"
#include "drivers/subcommands.hpp"

namespace lytikos::drivers {
namespace {

std::vector<Option> helmholtz_options() {
  return {
      {"model", "uniform|wedge|sphere", "uniform", "A built-in model, in the unit cube"},
      {"n", "N|NXxNYxNZ|NXxNZ", "64", "Its grid, with the absorbing layer"},
      {"ppw", "POINTS", "10", "Its points per shortest wavelength"},
      {"velocity", "FILE", "", "Speeds as .npy, of shape (nx, ny, nz) or (nx, nz)"},
      {"index", "FILE", "", "Refractive indices, likewise"},
      {"spacing", "H|HX,HY,HZ", "", "The distance between a file's nodes"},
      {"frequency", "F[,F...]", "", "In cycles per unit of time"},
      {"wavelength", "L[,L...]", "", "In vacuum, with --index"},
      {"layer", "CELLS", "", "The absorbing layer (default: 1.5 wavelengths)"},
      {"free-surface", "FACE[,FACE...]", "", "Where the field is zero: xmin, xmax, ... zmax"},
      {"dispersion-correction", "on|off", "on", "Cancel the stencil's mean error"},
      {"source", "X,Y,Z", "", "A unit point source (default: the model's own, or a file's centre)"},
      {"sources", "FILE", "", "A table with x, y, z, and if wanted frequency, real, imag, shot"},
      {"plane-wave", "DX,DY,DZ", "", "Find what a plane wave in this direction scatters"},
      {"background", "VALUE", "", "The plane wave's speed or index (default: the first node's)"},
      {"receivers", "FILE", "", "A table with x, y, z"},
      {"method", "bicg|cocg|bicgstab", "cocg", "The Krylov method"},
      {"preconditioner", "auto|none|multigrid", "auto", "auto is multigrid if waves are absorbed"},
      {"scalar", "c|z", "z", "Complex float or complex double"},
      {"tolerance", "T", "", "The relative residual (default: 1e-6, or 1e-4 in float)"},
      {"max-iterations", "COUNT", "20000", "For each solve; with --tolerance=0, exactly so many"},
      {"cpu-ranks", "COUNT", "0", "In a GPU build, the ranks of each node that use CPU cores"},
      {"weights", "W0,W1,...|auto", "", "Each rank's share of the planes (default: equal)"},
      {"output", "FILE", "", "Write the field without the layer, as .npy, or .h5 with .xdmf"},
      {"receiver-output", "FILE", "", "Write the field at the receivers, as CSV"},
      {"history", "FILE", "", "Write the residual of each iteration, as CSV"},
      {"plot", "FILE", "", "Draw slices of the first field, as .png"}};
}

/// Refused, if at all, before any work.
struct HelmholtzFiles {
  std::optional<io::FieldFile> fields;
  std::optional<io::OutputFile> receivers, history;
  std::optional<io::Plot> plot;

  HelmholtzFiles(const Communicator& world, const Options& options) {
    options.keep_apart(world, {"velocity", "index", "sources", "receivers"},
                       {"output", "receiver-output", "history", "plot"});
    if (options.given("output")) fields.emplace(world, options.file("output", {".npy", ".h5"}));
    if (options.given("receiver-output")) receivers.emplace(world, options.text("receiver-output"));
    if (options.given("history")) history.emplace(world, options.text("history"));
    if (options.given("plot")) plot.emplace(world, options.file("plot", {".png"}));
  }
};

/// In a closed box with little loss, and on a grid too coarse to halve, it does worse than nothing.
bool multigrid_pays(const Medium& medium, const SpeedSurvey& speeds, double frequency) {
  if (speeds.points_per_wavelength(medium, frequency) < 4) return false;
  for (int face = 0; face < 6; ++face) {
    if (medium.margin(face / 2, face % 2) > 0) return true;
  }
  return speeds.attenuation > 0.005;
}

void settle_solver(const Options& options, HelmholtzRun& run) {
  const Medium medium = run.model.medium(run.experiment.frequencies().front());
  run.job.grid = medium.grid();
  run.job.spacing = medium.spacing;
  run.job.method = options.choice<Method>(
      "method", {{"bicg", Method::bicg}, {"cocg", Method::cocg}, {"bicgstab", Method::bicgstab}});
  run.job.multigrid = options.choice<bool>(
      "preconditioner",
      {{"auto", multigrid_pays(medium, run.model.speeds(), run.experiment.frequencies().back())},
       {"none", false},
       {"multigrid", true}});
  run.job.single = options.choice<bool>("scalar", {{"c", true}, {"z", false}});
  if (options.given("tolerance")) run.options.tolerance = options.real("tolerance");
  else if (run.job.single) run.options.tolerance = 1e-4;
  if (run.options.tolerance < 0) options.refuse("tolerance", "expected zero or more");
  run.options.max_iterations = options.integer("max-iterations", 0);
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

Status run_helmholtz(const Communicator& world, const Options& options) {
  HelmholtzFiles files(world, options);
  SpeedModel model(world, options);
  const Experiment experiment(world, options, model);
  HelmholtzRun run{model, experiment};
  settle_solver(options, run);
  check_resolution(world, run);
  place_run(world, options, run);
  if (options.given("plane-wave") && !model.ends_in_background()) {
    warn(world, "the model differs from the background on its faces, so the scatterer is cut off");
  }
  if (files.plot) run.plot = &*files.plot;

  HelmholtzOutcome outcome;
  const auto solve = [&](const io::FieldSink& output) {
    ProgressLine progress(world, options, "solving");
    HelmholtzRun watched = run;
    watched.options.progress = progress.callback();
    watched.output = output;
    outcome = solve_helmholtz(world, watched);
  };
  const auto solves = static_cast<Index>(experiment.shots.size());
  if (files.fields) files.fields->write({model.shape(), solves, run.job.single}, solve);
  else solve(nullptr);
  if (files.receivers) files.receivers->write_text(receivers_csv(run, outcome));
  if (files.history) files.history->write_text(history_csv(outcome));
  if (files.plot) files.plot->write();

  warn_of_restarts(world, outcome);
  const Status status = overall_status(outcome);
  if (status != Status::ok && (files.fields || files.receivers || files.plot)) {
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
