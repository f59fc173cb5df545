#include "drivers/invert/observations.hpp"

#include <iomanip>

#include <lytikos/core/message.hpp>

#include "drivers/helmholtz/choices.hpp"
#include "drivers/helmholtz/wavelet_option.hpp"

namespace lytikos::drivers {
namespace {

Observations from_table(const Communicator& world, const Options& options, UserModel& model) {
  for (const Option& option : gather_options()) {
    if (options.given(option.name))
      options.refuse(option.name, "it goes with shot gathers in SEG-Y");
  }
  Experiment experiment(world, options, model);
  const io::TextFile table = io::read_text_file(world, options.text("observed"));
  io::ObservedReceivers in_table;
  if (!options.given("receivers")) {
    in_table = io::find_observed_receivers(table, model.shape().planar, experiment.shots.size());
    for (std::size_t n = 0; n < in_table.numbers.size(); ++n) {
      const std::string name =
          sentence("receiver ", std::setprecision(15), in_table.numbers[n], " of ", table.path());
      experiment.add_receiver(model, name, in_table.coordinates[n]);
    }
    experiment.active_receivers = in_table.active;
  }
  io::SurveyLayout layout{model.shape()};
  layout.receivers = experiment.receiver_coordinates;
  io::ObservedData observed = io::read_observed_data(table, experiment, layout, in_table.numbers);
  return {std::move(experiment), std::move(observed)};
}

io::GatherOptions how_to_transform(const Options& options, const UserModel& model) {
  require(!model.frequencies.empty(), "shot gathers need --frequency, the frequencies to fit");
  io::GatherOptions how{model.frequencies, {options.real("taper")}};
  if (how.window.taper < 0 || how.window.taper > 1)
    options.refuse("taper", "expected a share from 0 to 1");
  if (options.given("mute")) {
    const std::vector<double> line = options.reals("mute");
    if (line.size() != 2 || line[1] <= 0)
      options.refuse("mute", "expected TIME,SPEED with a positive speed");
    const double highest = *std::max_element(how.frequencies.begin(), how.frequencies.end());
    how.window.mute = {line[0], line[1], 0.5 / highest};
  }
  if (options.given("source-depth")) how.source_depth = options.real("source-depth");
  if (options.given("receiver-depth")) how.receiver_depth = options.real("receiver-depth");
  how.ibm_floats = options.choice(segy_format_setting);
  return how;
}

/// By default they undo the spreading, without which the nearest traces would be all that counts.
DataWeights offset_weights(const Options& options, const UserModel& model, const Survey& survey) {
  const double usual = model.shape().planar ? 0.5 : 1,
               power = options.given("offset-power") ? options.real("offset-power") : usual;
  if (power < 0 || power > 4) options.refuse("offset-power", "expected a number from 0 to 4");
  DataWeights weights(survey.shots.size());
  for (std::size_t shot = 0; shot < weights.size(); ++shot) {
    const Point& from = survey.shots[shot].sources.front().position;
    for (const Index receiver : survey.receivers_of(shot)) {
      const Point& to = survey.receivers[receiver];
      weights[shot].push_back(
          std::pow(std::hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]), power));
    }
  }
  return weights;
}

Observations from_gathers(const Communicator& world, const Options& options, UserModel& model) {
  io::Gathers gathers = io::read_gathers(world, options.text("observed"), model.shape(),
                                         how_to_transform(options, model));
  const auto experiment_of = [&] {
    try {
      return Experiment(options, model, gathers);
    } catch (const InvalidArgument& error) {
      const std::string message = error.what();
      if (message.find("lies outside") == std::string::npos) throw;
      throw InvalidArgument(message +
                            "; a depth is minus the file's elevation, unless --source-depth or "
                            "--receiver-depth gives it");
    }
  };
  Experiment experiment = experiment_of();
  if (options.given("wavelet")) {
    const TimeSeries wavelet = given_wavelet(world, options);
    for (Shot& shot : experiment.shots)
      shot.sources.front().amplitude = wavelet.spectrum(model.shape().angular(shot.frequency));
  }
  DataWeights weights = offset_weights(options, model, experiment);
  return {std::move(experiment),
          {std::move(gathers.data), gathers.warnings, std::move(weights)},
          !options.given("wavelet")};
}

}  // namespace

std::vector<Option> gather_options() {
  return {wavelet_option(),
          {"taper", "SHARE", "0.1", "Of each trace, over which its end fades out"},
          {"mute", "TIME,SPEED", "", "Drop what comes before TIME + offset / SPEED"},
          {"offset-power", "POWER", "",
           "Weight a trace by this power of its offset (default: 0.5 in 2D, 1 in 3D)"},
          {"source-depth", "Z", "", "In place of the depths in the file"},
          {"receiver-depth", "Z", "", "Likewise"}};
}

bool has_gathers(const Options& options) {
  return io::model_format(options.text("observed")) == io::ModelFormat::segy;
}

Observations read_observations(const Communicator& world, const Options& options,
                               UserModel& model) {
  Observations all = has_gathers(options) ? from_gathers(world, options, model)
                                          : from_table(world, options, model);
  warn(world, all.observed.warnings);
  return all;
}

}  // namespace lytikos::drivers
