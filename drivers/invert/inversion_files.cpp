#include "drivers/invert/inversion_files.hpp"

#include <filesystem>

#include <lytikos/io/plot.hpp>

#include "drivers/frame/model_output.hpp"
#include "drivers/frame/program.hpp"

namespace lytikos::drivers {

InversionFiles::InversionFiles(const Communicator& world, const Options& options) {
  if (options.given("output")) {
    model_.emplace(world, options.file("output", {".npy"}));
    state_.emplace(world, model_->target() + ".state");
    options.keep_apart(world, {state_->path()}, "the run also writes");
  } else if (options.flag("resume")) {
    options.refuse("resume", "it needs the --output of the run that it continues");
  }
  if (options.given("gradient")) {
    gradient_.emplace(world, options.file("gradient", {".npy"}));
    options.keep_apart(world, {gradient_->path_after_failure()}, "a failed run also writes");
  }
  if (options.given("history")) history_.emplace(world, options.text("history"));
  if (options.given("plot")) plot_.emplace(world, options.file("plot", {".png"}));
  if (plot_ && !io::can_plot())
    options.refuse("plot", "this build draws no pictures, because it was made without Cairo");
}

InversionState InversionFiles::start(const Options& options, const HelmholtzRun& run,
                                     io::InversionSettings settings) {
  run_ = &run;
  settings_ = std::move(settings);
  WaveModel& model = run.model.waves;
  const Communicator& world = model.comm();
  start_ = model.values();
  is_complex_ = (run.model.files && run.model.files->holds_complex()) ||
                options.choice(unknowns_setting) == Unknowns::speed_and_absorption;

  const bool has_state =
      state_ && world.any(world.rank() == 0 && std::filesystem::exists(state_->path()));
  const bool resume = options.flag("resume"), overwrite = options.flag("overwrite");
  if (resume && overwrite) options.exclude("resume", "overwrite");
  if (resume && !has_state) warn(world, "there is nothing to resume, so the inversion starts anew");
  if (overwrite || !has_state) return {};
  InversionState state =
      io::read_inversion_state(state_->path(), model, {settings_.begin(), settings_.end() - 1});
  if (resume) return state;
  // More iterations only lengthen the last stage, which is not what a new run with so many does.
  try {
    return io::read_inversion_state(state_->path(), model, settings_);
  } catch (const InvalidArgument& error) {
    throw InvalidArgument(error.what() + std::string(", and --resume goes on from it"));
  }
}

void InversionFiles::write_parts(const io::OutputFile& file, const std::vector<double>& real,
                                 const std::vector<double>& imaginary) const {
  if (!is_complex_) return write_nodes(file, run_->model.shape(), real);
  std::vector<Kokkos::complex<double>> both(real.size());
  for (std::size_t at = 0; at < both.size(); ++at) both[at] = std::complex(real[at], imaginary[at]);
  write_nodes(file, run_->model.shape(), both);
}

/// The model has the state's values.
void InversionFiles::write_views(const InversionState& state) const {
  WaveModel& model = run_->model.waves;
  if (model_) write_parts(*model_, model.values(), model.imaginary_parts());
  if (history_) history_->write_text(io::history_table(state.history));
  if (plot_) {
    plot_->write_text(io::plot_inversion(run_->model.waves, start_, state,
                                         run_->experiment.source_points(),
                                         run_->model.holds_indices(), run_->experiment.receivers));
  }
}

void InversionFiles::add_step(const InversionState& state) const {
  if (state_) io::write_inversion_state(*state_, run_->model.waves, settings_, state);
  write_views(state);
}

void InversionFiles::finish(const InversionResult& result) const {
  // A run that failed at once has only its start, which must not replace an earlier result.
  const bool is_complete = result || result.misses_accuracy;
  if (is_complete || !result.history.empty())
    write_views({run_->model.waves.values(), result.history});
  if (!gradient_) return;
  const Communicator& world = gradient_->comm();
  const io::OutputFile file =
      is_complete ? *gradient_ : io::OutputFile(world, gradient_->path_after_failure());
  write_parts(file, result.gradient, result.imaginary_gradient);
  if (!is_complete) warn(world, "the inversion has failed, so its gradient is in " + file.path());
}

}  // namespace lytikos::drivers
