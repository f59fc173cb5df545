#include "drivers/helmholtz/experiment.hpp"

#include <map>
#include <set>

#include <lytikos/io/table.hpp>
#include <lytikos/io/text_file.hpp>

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
  for (const std::string& doubt :
       io::read_table(io::read_text_file(world, path), axes, optional, take, incidental))
    warn(world, doubt);
}

double value_in(const io::TableRow& row, const char* name, double otherwise) {
  return row.count(name) ? row.at(name) : otherwise;
}

double frequency_in(const io::TableRow& row, const Options& options, const UserModel& model) {
  if (!row.count("frequency")) return no_frequency;
  require(row.at("frequency") > 0, "the frequency must be positive");
  require(!options.given("frequency") && !options.given("wavelength"),
          "the table has frequencies, so the options must give none");
  require(model.files != nullptr,
          "a built-in model takes its frequency from --ppw, so the table must give none");
  return row.at("frequency");
}

/// Rows with one `shot` number and one frequency radiate together.
LabelledShots point_shots(const Communicator& world, const Options& options,
                          const UserModel& model) {
  options.exclude("source", "sources");
  if (options.given("background")) options.refuse("background", "it goes with --plane-wave");
  if (options.given("field") && !options.choice(field_setting))
    options.refuse("field", "it goes with --plane-wave; point sources give the total field");
  LabelledShots shots;
  std::map<std::pair<double, double>, std::size_t> places;
  const auto take = [&](const std::vector<double>& coordinates, const io::TableRow& row) {
    const double label = value_in(row, "shot", shots.size()),
                 frequency = frequency_in(row, options, model);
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
  std::complex<double> background = model.waves.first_speed();
  if (options.given("background")) {
    background =
        model.holds_indices() ? 1 / options.positive("background") : options.positive("background");
  }
  LabelledShots shots;
  const auto take = [&](const std::vector<double>& coordinates, const io::TableRow& row) {
    const Point direction = as_point(model.shape().planar, "--" + name, coordinates);
    require(direction != Point{0, 0, 0}, "a --plane-wave of zeros has no direction");
    shots.emplace_back(value_in(row, "shot", shots.size()), Shot{frequency_in(row, options, model),
                                                                 {},
                                                                 PlaneWave{direction, background},
                                                                 options.choice(field_setting)});
  };
  if (options.given("plane-waves")) {
    read_points(world, options.text(name), model, {"frequency", "shot"}, take);
  } else {
    for (const std::vector<double>& coordinates : options.lists_of_reals(name))
      take(coordinates, {});
  }
  return shots;
}

}  // namespace

Experiment::Experiment(const Communicator& world, const Options& options, const UserModel& model) {
  const bool plane = options.given("plane-wave") || options.given("plane-waves");
  const LabelledShots given =
      plane ? plane_shots(world, options, model) : point_shots(world, options, model);
  const bool have_their_own = given.front().second.frequency != no_frequency;
  require(have_their_own || !model.frequencies.empty(),
          model.holds_indices() ? "--index needs --wavelength" : "--velocity needs --frequency");
  for (const double frequency : have_their_own ? std::vector{no_frequency} : model.frequencies) {
    for (const auto& [label, shot] : given) {
      labels.push_back(label);
      shots.emplace_back(shot).frequency = have_their_own ? shot.frequency : frequency;
    }
  }
  if (options.given("receivers")) read_receivers(world, options, model);
}

void Experiment::read_receivers(const Communicator& world, const Options& options,
                                const UserModel& model) {
  std::map<double, std::vector<Index>> receivers_of;
  const std::set<double> known(labels.begin(), labels.end());
  read_points(world, options.text("receivers"), model, {},
              [&](const std::vector<double>& coordinates, const io::TableRow& row) {
                if (row.count("shot"))
                  receivers_of[row.at("shot")].push_back(static_cast<Index>(receivers.size()));
                receiver_coordinates.push_back(coordinates);
                receivers.push_back(model.locate("the receiver", coordinates));
              },
              {"shot"});
  const auto unheard = std::count_if(known.begin(), known.end(),
                                     [&](double label) { return !receivers_of.count(label); });
  const auto idle = static_cast<Index>(receivers_of.size() - known.size()) + unheard;
  if (receivers_of.empty()) return;
  const bool none_is_heard = unheard == static_cast<Index>(known.size());
  listeners.resize(none_is_heard ? 0 : labels.size());
  for (std::size_t shot = 0; shot < listeners.size(); ++shot)
    listeners[shot] = receivers_of[labels[shot]];
  if (unheard + idle == 0) return;
  warn(world, options.text("receivers") +
                  (none_is_heard ? " names none of the shots, so all receivers listen to all"
                                 : " has no receivers for " + std::to_string(unheard) +
                                       " of the shots, and names " + std::to_string(idle) +
                                       " that the run lacks") +
                  "; the sources' `shot` column numbers them, or else they count from 0");
}

}  // namespace lytikos::drivers
