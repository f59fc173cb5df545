#include <algorithm>

#include <lytikos/core/compat/device.hpp>

#include "drivers/frame/progress.hpp"
#include "drivers/helmholtz/choices.hpp"
#include "drivers/helmholtz/layout.hpp"
#include "drivers/invert/inversion_files.hpp"
#include "drivers/invert/observations.hpp"
#include "drivers/invert/report.hpp"
#include "drivers/subcommands.hpp"

namespace lytikos::drivers {
namespace {

std::vector<Option> invert_options() {
  const InversionOptions usual;
  std::vector<Option> options = wave_options();
  options.insert(
      options.end(),
      {input_file("observed",
                  "The data to fit: SEG-Y shot gathers, or a table as --receiver-output writes it"),
       {"iterations", "COUNT", std::to_string(usual.iterations),
        "For each frequency; 0 gives the misfit and its gradient"},
       {"band", "COUNT", std::to_string(usual.band),
        "The frequencies that a stage fits: its own and the next lower"},
       {"bounds", "LOW,HIGH", "", "On the speeds or indices"},
       input_file("mask", "In the model's shape: 1 where a value is fixed, and 0 where it is free"),
       {"smoothing", "WEIGHT", "0", "Penalize a rough change of the model"},
       {"total-variation", "WEIGHT", "0",
        "Penalize the model's total variation, which keeps its edges"},
       {"estimate-amplitudes", "", "", "Fit a complex factor to each solve's data"},
       option_for(misfit_setting),
       option_for(unknowns_setting),
       option_for(scaling_setting),
       output_file("output", "Write the model after each iteration, as .npy"),
       output_file("gradient", "Write the misfit's gradient at the last model, as .npy"),
       output_file("history", "Write the misfit of each iteration, as CSV"),
       output_file("plot", "Draw the first and the last model and the misfits, as .png"),
       {"resume", "", "", "Go on from the run that wrote --output, also for other --iterations"},
       {"overwrite", "", "", "Discard the work of the run that wrote --output"}});
  for (const Option& option : gather_options()) options.push_back(option);
  return options;
}

std::vector<bool> read_mask(const Options& options, const UserModel& model) {
  const Communicator& world = model.waves.comm();
  const Medium& shape = model.shape();
  std::vector<Index> sizes{shape.nodes[0], shape.nodes[1], shape.nodes[2]};
  if (shape.planar) sizes.erase(sizes.begin() + 1);
  const auto file = io::open_model(world, options.file("mask", {".npy"}));
  if (file->shape() != sizes)
    options.refuse("mask", "it must have the model's shape, " + extents_text(shape, shape.nodes));
  std::vector<bool> fixed(model.waves.even_share().size() * shape.nodes[1] * shape.nodes[2]);
  world.collectively([&] {
    const ModelArray mask = file->read(model.waves.even_share());
    for (std::size_t at = 0; at < fixed.size(); ++at) {
      fixed[at] = mask[at] == 1.0;
      if (!fixed[at] && mask[at] != 0.0)
        options.refuse("mask", "expected 1 for a fixed value and 0 for a free one");
    }
  });
  if (!world.any(std::count(fixed.begin(), fixed.end(), false) > 0))
    options.refuse("mask", "it is 1 everywhere, which fixes every value");
  return fixed;
}

InversionOptions inversion_options(const Options& options, const UserModel& model) {
  InversionOptions settled{options.integer("iterations", 0), options.integer("band", 1)};
  if (options.given("bounds")) {
    const std::vector<double> bounds = options.reals("bounds");
    if (bounds.size() != 2 || bounds[0] < 0 || bounds[0] >= bounds[1])
      options.refuse("bounds", "expected LOW,HIGH, with LOW from zero on and below HIGH");
    settled.bounds = {bounds[0], bounds[1]};
  }
  if (options.given("mask")) settled.fixed = read_mask(options, model);
  for (const char* name : {"smoothing", "total-variation"}) {
    if (options.real(name) < 0) options.refuse(name, "expected zero or more");
  }
  settled.smoothing = options.real("smoothing");
  settled.total_variation = options.real("total-variation");
  settled.estimates_amplitudes = options.flag("estimate-amplitudes");
  settled.misfit = options.choice(misfit_setting);
  settled.unknowns = options.choice(unknowns_setting);
  settled.scales_by_illumination = options.choice(scaling_setting);
  return settled;
}

/// Those of the survey, and all else that the steps depend on. The number of iterations comes last.
io::InversionSettings settings_of(io::InversionSettings settings, const WaveModel& model,
                                  const SurveyData& observed, const InversionOptions& options) {
  io::Checksum data;
  for (const auto& row : observed) data.add_words(row.data(), row.size() * sizeof row[0]);
  for (const auto& row : options.weights) data.add_words(row.data(), row.size() * sizeof row[0]);
  // A state that was saved without the misfit's kind has the sum of squares.
  if (options.misfit != MisfitKind::l2) data.add(static_cast<Index>(options.misfit));
  const Index first = model.even_share().begin * model.shape().nodes[1] * model.shape().nodes[2];
  Index mask = 0;
  for (std::size_t at = 0; at < options.fixed.size(); ++at)
    mask += options.fixed[at] ? static_cast<Index>(io::Checksum().add(first + at).value >> 40) : 0;
  const auto text = [](const auto& value) {
    return std::to_string(io::Checksum().add(value).value);
  };
  settings.insert(settings.end(),
                  {{"misfit", misfit_setting.word_for(options.misfit)},
                   {"unknowns", text(options.unknowns == Unknowns::speed_and_absorption)},
                   {"scaling", scaling_setting.word_for(options.scales_by_illumination)},
                   {"observed data", text(data.value)},
                   {"mask", text(model.comm().all_reduce(Reduction::sum, mask))},
                   {"bounds", text(options.bounds)},
                   {"band", text(options.band)},
                   {"smoothing", text(options.smoothing)},
                   {"total variation", text(options.total_variation)},
                   {"estimate of amplitudes", text(options.estimates_amplitudes)},
                   {"number of iterations", std::to_string(options.iterations)}});
  return settings;
}

Status run_invert(const Communicator& world, const Options& options) {
  require(options.given("observed"), "invert needs --observed");
  InversionFiles files(world, options);
  UseOfTraces traces;
  if (has_gathers(options))
    traces.record_length = io::record_length(world, options.text("observed"));
  UserModel model = read_model(world, options, traces);
  const Observations observations = read_observations(world, options, model);
  const Experiment& experiment = observations.experiment;
  const io::ObservedData& observed = observations.observed;
  HelmholtzRun run(options, model, experiment);
  InversionOptions settled = inversion_options(options, model);
  const io::SurveyLayout layout = layout_of(run);
  // Someone who wants the gradient alone may well compare it with differences of the misfit.
  if (settled.iterations == 0 && !run.single && !options.given(tolerance_setting.name))
    run.options.krylov.tolerance = 1e-11;
  settled.weights = observed.weights;
  settled.estimates_amplitudes = settled.estimates_amplitudes || observations.lacks_amplitudes;
  InversionState state =
      files.start(options, run, settings_of(layout.settings, model.waves, observed.data, settled));
  const Index resumed_steps =
      std::count_if(state.history.begin(), state.history.end(),
                    [](const InversionStep& step) { return step.iteration > 0; });

  const double begin = wall_time();
  InversionResult result;
  {
    ProgressLine progress(world, options, "inverting");
    const ProgressCallback show = progress.callback();
    const auto steps_before = [&](const InversionState& at) {
      return at.history.empty() ? 0.0
                                : (settled.iterations + 1.0) * at.history.back().stage +
                                      at.history.back().iteration + 1;
    };
    const double resumed = steps_before(state),
                 all = settled.iterations > 0
                           ? (settled.iterations + 1.0) * experiment.frequencies().size() + 1
                           : 1;
    double done = 0;
    settled.on_step = [&](const InversionState& at) {
      done = steps_before(at) - resumed;
      files.add_step(at);
    };
    run.with_solver([&](double share) { show((done + share) / (all - resumed)); },
                    [&](const auto& exec, auto& solver) {
                      result = invert(exec, solver, observed.data, settled, std::move(state));
                    });
  }
  files.finish(result);
  warn(world, result.warnings);
  warn(world, result.cause);
  inversion_report(options, run, result, settled.estimates_amplitudes, resumed_steps,
                   wall_time() - begin)
      .print(world, options);
  return result.status;
}

}  // namespace

Subcommand invert_subcommand() {
  return {"invert", "Find the model that explains observed waves", invert_options(), run_invert};
}

}  // namespace lytikos::drivers
