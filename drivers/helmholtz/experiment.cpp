#include "drivers/helmholtz/experiment.hpp"

#include <iomanip>
#include <map>
#include <set>

#include <lytikos/core/message.hpp>
#include <lytikos/io/table.hpp>
#include <lytikos/io/text_file.hpp>
#include <lytikos/sparse/transducer.hpp>

#include "drivers/frame/program.hpp"
#include "drivers/helmholtz/choices.hpp"

namespace lytikos::drivers {
namespace {

/// Until one is dealt out.
constexpr double no_frequency = 0;

using LabelledShots = std::vector<std::pair<double, Shot>>;
using PointVisitor =
    std::function<void(const std::vector<double>& coordinates, const io::TableRow&)>;

void read_points(const Communicator& world, const std::string& path, const UserModel& model,
                 const std::vector<std::string>& optional, const PointVisitor& visit,
                 const std::vector<std::string>& incidental = {}) {
  std::vector<std::string> axes{"x", "y", "z"};
  if (model.shape().planar) axes = {"x", "z"};
  const auto take = [&](const io::TableRow& row) {
    std::vector<double> coordinates(axes.size());
    for (std::size_t n = 0; n < axes.size(); ++n) coordinates[n] = row.at(axes[n]);
    visit(coordinates, row);
  };
  for (const std::string& warning :
       io::read_table(io::read_text_file(world, path), axes, optional, take, incidental))
    warn(world, warning);
}

double value_in(const io::TableRow& row, const char* name, double otherwise) {
  return row.count(name) ? row.at(name) : otherwise;
}

double frequency_in(const io::TableRow& row, const UserModel& model) {
  if (!row.count("frequency")) return no_frequency;
  require(row.at("frequency") > 0, "the frequency must be positive");
  require(model.files != nullptr,
          "a built-in model takes its frequency from --ppw, so the table must give none");
  require(model.frequencies.empty(), "the table has frequencies, so the options must give none");
  return row.at("frequency");
}

/// Rows with one `shot` number and one frequency radiate together.
LabelledShots point_shots(const Communicator& world, const Options& options, UserModel& model) {
  options.exclude("source", "sources");
  LabelledShots shots;
  std::map<std::pair<double, double>, std::size_t> places;
  const auto take = [&](const std::vector<double>& coordinates, const io::TableRow& row) {
    const double label = value_in(row, "shot", shots.size()), frequency = frequency_in(row, model);
    const auto [place, is_new] = places.emplace(std::pair{label, frequency}, shots.size());
    if (is_new) shots.emplace_back(label, Shot{frequency});
    shots[place->second].second.sources.push_back(
        {model.locate("the source", coordinates),
         {value_in(row, "real", row.count("imag") ? 0 : 1), value_in(row, "imag", 0)}});
  };
  if (options.given("sources")) {
    read_points(world, options.text("sources"), model, {"frequency", "real", "imag", "shot"}, take);
  } else if (options.given("source")) {
    for (const std::vector<double>& coordinates : options.lists_of_reals("source"))
      take(coordinates, {});
  } else {
    shots.emplace_back(0, Shot{no_frequency, {{model.default_source}}});
  }
  return shots;
}

LabelledShots plane_shots(const Communicator& world, const Options& options,
                          const UserModel& model) {
  options.exclude("plane-wave", "plane-waves");
  const std::string name = options.given("plane-wave") ? "plane-wave" : "plane-waves";
  for (const char* other : {"source", "sources", "free-surface"}) options.exclude(name, other);
  LabelledShots shots;
  const auto take = [&](const std::vector<double>& coordinates, const io::TableRow& row) {
    const Point direction = as_point(model.shape().planar, "--" + name, coordinates);
    require(direction != Point{0, 0, 0}, "a --plane-wave of zeros has no direction");
    shots.emplace_back(value_in(row, "shot", shots.size()),
                       Shot{frequency_in(row, model), {}, PlaneWave{direction}});
  };
  if (options.given("plane-waves")) {
    read_points(world, options.text(name), model, {"frequency", "shot"}, take);
  } else {
    for (const std::vector<double>& coordinates : options.lists_of_reals(name))
      take(coordinates, {});
  }
  return shots;
}

/// Returns the discs or the bowls, if the options have any.
std::vector<Transducer> transducers_of(const Options& options, const UserModel& model) {
  options.exclude("disc", "bowl");
  const std::string name = options.given("disc") ? "disc" : "bowl";
  if (!options.given(name)) {
    if (options.given("pressure")) options.refuse("pressure", "it goes with --disc or --bowl");
    return {};
  }
  for (const char* other : {"source", "sources", "plane-wave", "plane-waves"})
    options.exclude(name, other);
  if (!model.files)
    options.refuse(name, "it needs a model file, since a built-in model has no unit of length");
  const bool planar = model.shape().planar;
  const std::size_t axes = planar ? 2 : 3;
  std::vector<Transducer> all;
  for (const std::vector<double>& numbers : options.lists_of_reals(name)) {
    if (numbers.size() != 2 * axes + 1)
      options.refuse(name, planar ? "expected five numbers, since a 2D model has no y"
                                  : "expected seven numbers");
    const auto point = [&](std::size_t first) {
      return as_point(planar, name, {&numbers[first], &numbers[first + axes]});
    };
    const auto make = name == "disc" ? Transducer::disc : Transducer::bowl;
    all.push_back(make(point(0), point(axes), numbers.back(), options.real("pressure")));
  }
  return all;
}

}  // namespace

Experiment::Experiment(const Communicator& world, const Options& options, UserModel& model) {
  const std::vector<Transducer> transducers = transducers_of(options, model);
  const bool plane = options.given("plane-wave") || options.given("plane-waves");
  LabelledShots given;
  for (std::size_t n = 0; n < transducers.size(); ++n) given.emplace_back(n, Shot{no_frequency});
  if (given.empty())
    given = plane ? plane_shots(world, options, model) : point_shots(world, options, model);
  const Illumination& illumination = model.illumination;
  const bool have_their_own = given.front().second.frequency != no_frequency;
  require(have_their_own || !model.frequencies.empty(),
          model.holds_indices() ? "--index needs --wavelength" : "--velocity needs --frequency");
  for (const double frequency : have_their_own ? std::vector{no_frequency} : model.frequencies) {
    for (const auto& [label, shot] : given) {
      labels.push_back(label);
      Shot own = transducers.empty()
                     ? shot
                     : transducers[static_cast<std::size_t>(label)].shot(model.waves, frequency);
      if (!have_their_own) own.frequency = frequency;
      shots.push_back(own.wave
                          ? illumination.plane_wave(model.waves, own.frequency, own.wave->direction)
                          : illumination.of_sources(model.waves, own));
    }
  }
  if (options.given("receivers")) read_receivers(world, options, model);
}

Experiment::Experiment(const Options& options, UserModel& model, const io::Gathers& gathers)
    : Survey{gathers.survey.shots, {}, gathers.survey.active_receivers}, labels(gathers.records) {
  for (const char* other : {"source", "sources", "disc", "bowl", "pressure", "plane-wave",
                            "plane-waves", "receivers"}) {
    if (options.given(other))
      options.refuse(other, "shot gathers have their own sources and receivers");
  }
  const auto coordinates = [&](const Point& p) {
    return model.shape().planar ? std::vector{p[0], p[2]} : std::vector{p[0], p[1], p[2]};
  };
  // A uniform starting model would hide a wrong origin or a wrong sign of the depths.
  for (const std::vector<Point>& points : {source_points(), gathers.survey.receivers}) {
    for (const Point& point : options.given("background") ? std::vector<Point>() : points)
      placed_in(model.shape(), "a point of the gathers", point);
  }
  for (Shot& shot : shots) {
    Point& source = shot.sources.front().position;
    source = model.locate("a source of the gathers", coordinates(source));
    shot = model.illumination.of_sources(model.waves, shot);
  }
  for (const Point& receiver : gathers.survey.receivers)
    add_receiver(model, "a receiver of the gathers", coordinates(receiver));
}

void Experiment::add_receiver(UserModel& model, const std::string& name,
                              const std::vector<double>& coordinates) {
  receiver_coordinates.push_back(coordinates);
  receivers.push_back(model.locate(name, coordinates));
}

void Experiment::read_receivers(const Communicator& world, const Options& options,
                                UserModel& model) {
  std::map<double, std::vector<Index>> by_shot;
  const std::set<double> known(labels.begin(), labels.end());
  read_points(world, options.text("receivers"), model, {},
              [&](const std::vector<double>& coordinates, const io::TableRow& row) {
                if (row.count("shot"))
                  by_shot[row.at("shot")].push_back(static_cast<Index>(receivers.size()));
                add_receiver(model, "the receiver", coordinates);
              },
              {"shot"});
  if (by_shot.empty()) return;
  const std::string numbering =
      "; the sources' `shot` column numbers the shots, or else they count from 0";
  for (const auto& [label, some] : by_shot) {
    require(known.count(label) > 0,
            sentence(options.text("receivers"), " has receivers for shot ", std::setprecision(15),
                     label, ", which the run lacks", numbering));
  }
  if (by_shot.size() < known.size())
    warn(world, sentence(options.text("receivers"), " has no receivers for ",
                         known.size() - by_shot.size(), " of the shots", numbering));
  for (const double label : labels) active_receivers.push_back(by_shot[label]);
}

}  // namespace lytikos::drivers
