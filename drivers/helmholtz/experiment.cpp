#include "drivers/helmholtz/experiment.hpp"

#include <algorithm>
#include <set>

#include <lytikos/io/table.hpp>
#include <lytikos/io/text_file.hpp>

#include "drivers/frame/program.hpp"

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

/// Warns once for all points, since a line of them is the usual case.
void warn_of_free_surface(const Communicator& world, const Medium& medium, const std::string& what,
                          const std::vector<Point>& points) {
  const auto lies_on_it = [&](const Point& point) {
    for (int face = 0; face < 6; ++face) {
      const int axis = face / 2, end = face % 2;
      const double last = medium.nodes[axis] - 1,
                   cells_away = point[axis] / medium.spacing[axis] - end * last;
      if (medium.free_surface[axis][end] &&
          std::abs(cells_away) <= std::max(1e-6, 4 * unit_roundoff<float> * last))
        return true;
    }
    return false;
  };
  const auto count = std::count_if(points.begin(), points.end(), lies_on_it);
  if (count == 0) return;
  warn(world, (count == 1 ? "a " + what + " lies" : std::to_string(count) + " " + what + "s lie") +
                  " on the free surface, where the field is zero, so that gives only zeros: put it "
                  "a little way inside");
}

void read_points(const Communicator& world, const std::string& path, const SpeedModel& model,
                 const std::vector<std::string>& optional,
                 const std::function<void(const io::TableRow&)>& visit) {
  for (const std::string& doubt :
       io::read_table(io::read_text_file(world, path), axis_names(model), optional, visit))
    warn(world, doubt);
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
        {model.locate("the source", coordinates_in(row, model)),
         {value("real", row.count("imag") ? 0 : 1), value("imag", 0)}});
  };
  read_points(world, options.text("sources"), model, {"frequency", "real", "imag", "shot"}, take);
  return shots;
}

std::vector<Shot> given_shots(const Communicator& world, const Options& options,
                              const SpeedModel& model) {
  options.exclude("source", "sources");
  for (const char* other : {"source", "sources", "free-surface"})
    options.exclude("plane-wave", other);
  std::vector<Shot> shots;
  if (options.given("plane-wave")) {
    for (const std::vector<double>& coordinates : options.lists_of_reals("plane-wave")) {
      const Point direction = as_point(model.shape().planar, "--plane-wave", coordinates);
      require(direction != Point{0, 0, 0}, "a --plane-wave of zeros has no direction");
      shots.push_back({no_frequency, {}, PlaneWave{direction, model.background()}});
    }
    return shots;
  }
  if (options.given("background")) options.refuse("background", "it goes with --plane-wave");
  if (options.given("sources")) return read_shots(world, options, model);
  if (!options.given("source")) return {{no_frequency, {{model.default_source()}}}};
  for (const std::vector<double>& coordinates : options.lists_of_reals("source")) {
    shots.push_back({no_frequency, {{model.locate("the source", coordinates)}}});
  }
  return shots;
}

}  // namespace

Experiment::Experiment(const Communicator& world, const Options& options, const SpeedModel& model)
    : shots(given_shots(world, options, model)) {
  std::vector<Point> sources;
  for (const Shot& shot : shots) {
    for (const PointSource& source : shot.sources) sources.push_back(source.position);
  }
  warn_of_free_surface(world, model.shape(), "source", sources);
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
  read_points(world, options.text("receivers"), model, {}, [&](const io::TableRow& row) {
    receiver_coordinates.push_back(coordinates_in(row, model));
    receivers.push_back(model.locate("the receiver", receiver_coordinates.back()));
  });
  warn_of_free_surface(world, model.shape(), "receiver", receivers);
}

std::vector<double> Experiment::frequencies() const {
  std::set<double> distinct;
  for (const Shot& shot : shots) distinct.insert(shot.frequency);
  return {distinct.begin(), distinct.end()};
}

}  // namespace lytikos::drivers
