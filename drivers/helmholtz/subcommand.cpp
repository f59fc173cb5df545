#include <lytikos/sparse/multigrid.hpp>

#include "drivers/frame/progress.hpp"
#include "drivers/helmholtz/choices.hpp"
#include "drivers/helmholtz/doubts.hpp"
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
      {"ppw", "POINTS", "", "Per shortest wavelength (default: 10, or a file's own nodes)"},
      input_file("velocity", "Speeds (nx, ny, nz) or (nx, nz), as .npy, SEG-Y or raw float32"),
      input_file("index", "Refractive indices, likewise"),
      input_file("density", "Densities, likewise"),
      {"quality", "Q|FILE", "", "Attenuation, as one quality factor or a file of them",
       Option::Role::input},
      {"shape", "NXxNYxNZ|NXxNZ", "", "Of raw floats, or of SEG-Y without line numbers"},
      option_for(order_setting),
      option_for(byte_order_setting),
      {"spacing", "H|HX,HY,HZ", "", "The distance between a file's nodes"},
      {"origin", "X,Y,Z", "", "Where its first node lies (default: 0)"},
      {"frequency", "F[,F...]", "", "In cycles per unit of time"},
      {"wavelength", "L[,L...]", "", "In vacuum, with --index"},
      option_for(stencil_setting, false),
      option_for(absorber_setting, false),
      {"layer", "CELLS", "", "The absorber's (default: about 10, or 1.5 wavelengths of sponge)"},
      {"free-surface", "FACE[,FACE...]", "", "Where the field is zero: xmin, xmax, ... zmax"},
      option_for(dispersion_setting),
      {"source", "X,Y,Z", "",
       "A unit point source; each use adds a solve (default: the model's own)", repeated},
      input_file("sources", "A table with x, y, z, and if wanted frequency, real, imag, shot"),
      {"plane-wave", "DX,DY,DZ", "", "Find what a plane wave in this direction scatters; likewise",
       repeated},
      input_file("plane-waves", "A table of directions x, y, z, and if wanted frequency, shot"),
      option_for(field_setting),
      {"background", "VALUE", "", "The plane wave's speed or index (default: the first node's)"},
      input_file("receivers", "A table with x, y, z, and if wanted shot"),
      option_for(wave_method_setting(), false),
      option_for(wave_preconditioner_setting()),
      option_for(wave_scalar_setting),
      tolerance_option(),
      iterations_option(),
      restart_option(),
      {"cpu-ranks", "COUNT", "0", "In a GPU build, the ranks of each node that use CPU cores"},
      {"weights", "W0,W1,...|auto", "", "Each rank's share of the planes (default: equal)"},
      output_file("output", "Write the field without the layer, as .npy, or .h5 with .xdmf"),
      output_file("receiver-output", "Write the field at the receivers, as CSV"),
      output_file("history", "Write the residual of each iteration, as CSV"),
      output_file("plot", "Draw slices of the model and the first field, as .png"),
      {"resume", "", "", "Keep the solves of a run that was cut off, and do the rest"}};
}

io::SurveyPaths survey_paths(const Options& options) {
  return {options.given("output") ? options.file("output", {".npy", ".h5"}) : "",
          options.text("receiver-output"), options.text("history"),
          options.given("plot") ? options.file("plot", {".png"}) : ""};
}

void settle_solver(const Options& options, HelmholtzRun& run) {
  const WaveModel& model = run.model.waves;
  const bool wide = !model.shape().has_constant_couplings();
  run.choice.preconditioner = options.choice(wave_preconditioner_setting());
  if (options.given(method_setting.name)) run.choice.method = options.choice(wave_method_setting());
  else if (!wide) run.choice.method = Method::cocg;
  run.options = krylov_options(options);

  double most_nodes = 0;
  bool preconditioned = false;
  for (const double frequency : run.experiment.frequencies()) {
    const Medium medium = model.grid_at(frequency);
    preconditioned = preconditioned || multigrid_pays(medium, model.speeds(), frequency);
    const double nodes = 1.0 * medium.grid()[0] * medium.grid()[1] * medium.grid()[2];
    if (nodes > most_nodes) std::tie(most_nodes, run.largest_at) = std::pair(nodes, frequency);
  }
  if (run.choice.preconditioner)
    preconditioned = run.choice.preconditioner != Preconditioning::none;
  const Medium largest = model.grid_at(run.largest_at);
  run.job = {largest.grid(),           run.choice.method.value_or(Method::bicgstab),
             preconditioned,           options.choice(wave_scalar_setting),
             largest.spacing,          wide,
             options.given("density"), run.options.restart};
  if (run.job.single && !options.given(tolerance_setting.name)) run.options.tolerance = 1e-4;
  run.keeps_fields = options.given("output");
  run.plots = options.given("plot");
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
  UserModel model = read_model(world, options);
  const Experiment experiment(world, options, model);
  HelmholtzRun run{model, experiment};
  settle_solver(options, run);
  voice_doubts(options, model, experiment);
  place_run(world, options, run);

  const std::vector<io::SolveSummary> finished = start_files(world, options, run, files);
  const HelmholtzOutcome outcome = [&] {
    ProgressLine progress(world, options, "solving");
    HelmholtzRun watched = run;
    watched.options.progress = progress.callback();
    return solve_helmholtz(watched, finished, files);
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
