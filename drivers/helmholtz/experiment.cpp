#include "drivers/helmholtz/experiment.hpp"

#include <algorithm>
#include <set>

#include <lytikos/io/table.hpp>
#include <lytikos/io/text_file.hpp>

namespace lytikos::drivers {
namespace {

/// Until one is dealt out.
constexpr double no_frequency = 0;

std::vector<std::string> axis_names(const SpeedModel& model) {
  if (model.shape().planar) return {"x", "z"};
  return {"x", "y", "z"};
}

std::vector<double> coordinates_in(const io::TableRow& row, const SpeedModel& model) {
  std::vector<double> coordinates;
  for (const std::string& axis : axis_names(model)) coordinates.push_back(row.at(axis));
  return coordinates;
}

Point locate_source(const SpeedModel& model, const std::vector<double>& coordinates) {
  const Point point = model.locate("the source", coordinates);
  const Medium& medium = model.shape();
  for (int axis = 0; axis < 3; ++axis) {
    for (const int end : {0, 1}) {
      const double cells_away = point[axis] / medium.spacing[axis] - end * (medium.nodes[axis] - 1);
      require(!medium.free_surface[axis][end] || std::abs(cells_away) > 1e-6,
              "the source lies on the free surface, where it radiates nothing");
    }
  }
  return point;
}

/// Rows with one `shot` number and one frequency radiate together.
std::vector<Shot> read_shots(const Communicator& world, const Options& options,
                             const SpeedModel& model) {
  std::vector<Shot> shots;
  std::map<std::pair<double, double>, std::size_t> places;
  const auto take = [&](const io::TableRow& row) {
    const auto value = [&](const char* name, double otherwise) {
      return row.count(name) ? row.at(name) : otherwise;
    };
    require(value("frequency", 1) > 0, "the frequency must be positive");
    require(!row.count("frequency") || !(options.given("frequency") || options.given("wavelength")),
            "the table has frequencies, so the options must give none");
    require(!row.count("frequency") || options.given("velocity") || options.given("index"),
            "a built-in model takes its frequency from --ppw, so the table must give none");
    const double frequency = value("frequency", no_frequency);
    const auto [place, is_new] =
        places.emplace(std::pair{value("shot", shots.size()), frequency}, shots.size());
    if (is_new) shots.push_back({frequency, {}});
    shots[place->second].sources.push_back(
        {locate_source(model, coordinates_in(row, model)),
         {value("real", row.count("imag") ? 0 : 1), value("imag", 0)}});
  };
  io::read_table(io::read_text_file(world, options.text("sources")), axis_names(model),
                 {"frequency", "real", "imag", "shot"}, take);
  return shots;
}

std::vector<Shot> given_shots(const Communicator& world, const Options& options,
                              const SpeedModel& model) {
  options.exclude("source", "sources");
  for (const char* other : {"source", "sources", "free-surface"})
    options.exclude("plane-wave", other);
  if (options.given("plane-wave")) {
    const Point direction =
        as_point(model.shape().planar, "--plane-wave", options.reals("plane-wave"));
    if (direction == Point{0, 0, 0}) options.refuse("plane-wave", "it has no direction");
    return {{no_frequency, {}, PlaneWave{direction, model.background()}}};
  }
  if (options.given("background")) options.refuse("background", "it goes with --plane-wave");
  if (options.given("sources")) return read_shots(world, options, model);
  const Point position = options.given("source") ? locate_source(model, options.reals("source"))
                                                 : model.default_source();
  return {{no_frequency, {{position}}}};
}

}  // namespace

Experiment::Experiment(const Communicator& world, const Options& options, const SpeedModel& model)
    : shots(given_shots(world, options, model)) {
  if (shots.front().frequency == no_frequency) {
    require(!model.frequencies().empty(),
            options.given("index") ? "--index needs --wavelength" : "--velocity needs --frequency");
    const std::vector<Shot> at_any_frequency = std::exchange(shots, {});
    for (const double frequency : model.frequencies()) {
      for (const Shot& shot : at_any_frequency) shots.emplace_back(shot).frequency = frequency;
    }
  }
  require(options.given("receivers") == options.given("receiver-output"),
          "--receivers and --receiver-output go together");
  if (!options.given("receivers")) return;
  io::read_table(io::read_text_file(world, options.text("receivers")), axis_names(model), {},
                 [&](const io::TableRow& row) {
                   receiver_coordinates.push_back(coordinates_in(row, model));
                   receivers.push_back(model.locate("the receiver", receiver_coordinates.back()));
                 });
}

std::vector<double> Experiment::frequencies() const {
  std::set<double> distinct;
  for (const Shot& shot : shots) distinct.insert(shot.frequency);
  return {distinct.begin(), distinct.end()};
}

}  // namespace lytikos::drivers
