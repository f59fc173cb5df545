#include "drivers/frame/progress.hpp"
#include "drivers/helmholtz/layout.hpp"
#include "drivers/helmholtz/results.hpp"
#include "drivers/helmholtz/seismograms.hpp"
#include "drivers/subcommands.hpp"

namespace lytikos::drivers {
namespace {

const ChoiceSetting<io::FieldPart> plot_part_setting{
    {"plot-part", "", "What --plot shows of the field"},
    {{"real", io::FieldPart::real},
     {"modulus", io::FieldPart::modulus},
     {"decibels", io::FieldPart::decibels}}};

std::vector<Option> helmholtz_options() {
  std::vector<Option> options = wave_options();
  options.insert(
      options.end(),
      {output_file("output", "Write the field without the layer, as .npy, or .h5 with .xdmf"),
       output_file("receiver-output", "Write the field at the receivers, as CSV"),
       output_file("history", "Write the residual of each iteration, as CSV"),
       output_file("plot", "Draw slices of the model and the first field, as .png"),
       option_for(plot_part_setting),
       {"plot-through", "X,Y,Z", "", "Where the slices of --plot meet (default: at the source)"},
       {"resume", "", "", "Keep the solves of a run that was cut off, as is done anyway"},
       {"overwrite", "", "", "Discard the solves of a run that was cut off"}});
  for (const Option& option : seismogram_options()) options.push_back(option);
  return options;
}

io::SurveyPaths survey_paths(const Options& options) {
  return {options.given("output") ? options.file("output", {".npy", ".h5"}) : "",
          options.text("receiver-output"), options.text("history"),
          options.given("plot") ? options.file("plot", {".png"}) : ""};
}

std::optional<io::FieldView> field_view(const Options& options, UserModel& model) {
  for (const char* name : {"plot-part", "plot-through"}) {
    if (options.given(name) && !options.given("plot")) options.refuse(name, "it goes with --plot");
  }
  if (!options.given("plot")) return {};
  if (options.given("plot-through") && model.shape().planar)
    options.refuse("plot-through", "a 2D model has only one plane");
  io::FieldView view{options.choice(plot_part_setting)};
  if (options.given("plot-through"))
    view.through = placed_in(model.shape(), "--plot-through",
                             model.locate("--plot-through", options.reals("plot-through")));
  return view;
}

/// Returns the solves that need not be done again.
io::SurveyFiles::Start start_files(const Communicator& world, const Options& options,
                                   const HelmholtzRun& run, io::SurveyFiles& files) {
  const bool resume = options.flag("resume"), overwrite = options.flag("overwrite");
  if (resume && overwrite) options.exclude("resume", "overwrite");
  if (files.companions().empty()) {
    if (resume) options.refuse("resume", "it needs the output options of the run that was cut off");
    return {};
  }
  io::SurveyFiles::Start start = files.start(layout_of(run), !overwrite);
  if (resume && start.finished.empty() && start.ahead.empty())
    warn(world, "there is nothing to resume, so the run starts from the first solve");
  return start;
}

Status run_helmholtz(const Communicator& world, const Options& options) {
  if (options.given("seismograms")) return record_seismograms(world, options);
  for (const Option& option : seismogram_options()) {
    if (options.given(option.name)) options.refuse(option.name, "it goes with --seismograms");
  }
  io::SurveyFiles files(world, survey_paths(options));
  options.keep_apart(world, files.companions(), "the run also writes");
  UserModel model = read_model(world, options, {});
  const Experiment experiment(world, options, model);
  require(options.given("receivers") == options.given("receiver-output"),
          "--receivers and --receiver-output go together");
  HelmholtzRun run(options, model, experiment);
  run.keeps_fields = options.given("output");
  run.plot = field_view(options, model);

  const io::SurveyFiles::Start kept = start_files(world, options, run, files);
  const HelmholtzOutcome outcome = [&] {
    ProgressLine progress(world, options, "solving");
    return solve_helmholtz(run, kept, files, progress.callback());
  }();
  warn(world, outcome.report.warnings);
  warn(world, outcome.report.notes);
  warn(world, outcome.report.cause);
  for (const std::string& path : files.finish())
    warn(world, "a solve has failed, so its last iterate and the other results are in " + path);

  const Status status = overall_status(outcome);
  helmholtz_report(world, run, outcome, options.flag("json")).print(world, options);
  return status;
}

}  // namespace

Subcommand helmholtz_subcommand() {
  return {"helmholtz", "Find the wave field in a velocity or refractive-index model",
          helmholtz_options(), run_helmholtz};
}

}  // namespace lytikos::drivers
