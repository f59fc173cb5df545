#include <algorithm>

#include <lytikos/core/message.hpp>
#include <lytikos/sparse/doubts.hpp>

#include "sparse/src/survey/shot_checks.hpp"
#include "sparse/src/waves/incident.hpp"

namespace lytikos {
namespace {

/// Where a thousand times as many points per wavelength would be usual.
std::string hint_of_units(const WaveModel& model, double frequency) {
  const double points = 1000 * model.speeds().points_per_wavelength(model.shape(), frequency);
  if (model.is_built_in() || points < 2 || points > 200) return {};
  return model.holds_indices() ? "; are the spacing and the wavelength in the same unit?"
                               : "; are the speeds in km/s and the spacing in m?";
}

/// Tells how the grid comes from the fastest speed, if its layer does. Collective.
std::string explain_sponge(WaveModel& model, double frequency) {
  if (model.is_built_in() || model.gridding().layer || model.shape().absorber != Absorber::sponge)
    return {};
  const Range share = model.even_share();
  const Medium& medium = model.on_planes(share);
  const Extents& n = medium.nodes;
  const double fastest = model.speeds().fastest;
  Index at = share.begin * n[1] * n[2];
  const auto node = [&] { return Extents{at / n[2] / n[1], at / n[2] % n[1], at % n[2]}; };
  while (node()[0] < share.end && std::abs(std::apply(medium.speed, node())) < fastest) ++at;
  at = model.comm().min(node()[0] < share.end ? at : n[0] * n[1] * n[2]);
  const Medium padded = model.grid_at(frequency);
  return sentence("the grid is ", extents_text(padded, padded.grid()), ", with a layer of ",
                  extents_text(padded, padded.layer),
                  " cells, which is 1.5 wavelengths at the fastest speed, ", fastest, " at [",
                  node()[0], ", ", medium.planar ? "" : sentence(node()[1], ", "), node()[2], "]; ",
                  the_setting("layer"), " sets another");
}

/// Rock gets faster with depth. Collective.
bool looks_transposed(WaveModel& model) {
  const Range share = model.even_share();
  const Medium& medium = model.on_planes(share);
  const Extents& n = medium.nodes;
  // The sum of the speeds, and their moments along x and z.
  std::array<double, 3> sums{};
  for (Index i = share.begin; i < share.end; ++i) {
    for (Index at = 0; at < n[1] * n[2]; ++at) {
      const double speed = medium.speed(i, at / n[2], at % n[2]).real();
      sums[0] += speed;
      sums[1] += speed * ((i + 0.5) / n[0] - 0.5);
      sums[2] += speed * ((at % n[2] + 0.5) / n[2] - 0.5);
    }
  }
  model.comm().sum(sums.data(), 3);
  const double rise_along_x = 12 * sums[1] / sums[0], rise_along_z = 12 * sums[2] / sums[0];
  return rise_along_x > 0.2 && std::abs(rise_along_z) < rise_along_x / 3;
}

void warn_of_model(WaveModel& model, const std::vector<double>& frequencies, Warnings& warnings) {
  const VelocityStatistics& speeds = model.speeds();
  if (!model.holds_indices() && looks_transposed(model)) {
    warnings.push_back(
        sentence("the speed rises along x and hardly with the depth z, so the model may be "
                 "transposed: it is read as ",
                 model.shape().planar ? "(nx, nz) = " : "(nx, ny, nz) = ",
                 extents_text(model.shape(), model.shape().nodes)));
  }
  if (model.holds_indices() && speeds.fastest < 0.02) {
    warnings.push_back(sentence("the least index is ", 1 / speeds.fastest,
                                "; if these are speeds, they go with ", the_setting("velocity")));
  }
  const double points = speeds.points_per_wavelength(model.shape(), frequencies.back());
  if (points >= 2000) {
    warnings.push_back(sentence(
        "the shortest wavelength is ", points, " of the model's cells; are the spacing, the ",
        model.holds_indices() ? "wavelength and the points" : "speeds and the frequency",
        " in the same units?"));
  }
  const Index layer = model.grid_at(frequencies.front()).layer[0];
  if (model.shape().absorber == Absorber::pml && layer > 0 && layer < 6) {
    warnings.push_back(sentence("a matched layer of ", layer,
                                " cells may reflect several percent; without ",
                                the_setting("layer"), " it gets what it needs"));
  }
  // No rock is twenty times as fast as water, so one cell may hold a marker for missing data.
  if (speeds.fastest <= 20 * speeds.slowest) return;
  const std::string sponge = explain_sponge(model, frequencies.front());
  warnings.push_back(!sponge.empty()
                         ? sponge
                         : sentence("the speeds reach from ", speeds.slowest, " to ",
                                    speeds.fastest, "; does one of them mark missing data?"));
}

void warn_of_points(const Medium& model, const std::string& what, const std::vector<Point>& points,
                    Warnings& warnings) {
  const auto is_in_corner = [&](const Point& point) {
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(point[axis] - model.origin[axis]) >
          std::min(model.sides()[axis] / 500, model.spacing[axis]))
        return false;
    }
    return true;
  };
  const auto count = [&](const auto& accepts) {
    return std::count_if(points.begin(), points.end(), accepts);
  };
  if (count([&](const Point& point) { return point != points.front(); }) > 0 &&
      std::all_of(points.begin(), points.end(), is_in_corner)) {
    warnings.push_back("all " + what +
                       "s lie in the model's first cell; are they in the units of " +
                       the_setting("spacing") + "?");
  }
  for (const std::string& warning : check_free_surfaces(model, what, points))
    warnings.push_back(warning);
}

/// The settings that would bring the phase error down, each after a blank.
std::string remedy_for_phase(const WaveModel& model, double frequency) {
  Medium better = model.grid_at(frequency);
  std::string remedy;
  if (std::exchange(better.stencil, 27) != 27) remedy += " stencil=27";
  if (!std::exchange(better.dispersion_correction, true)) remedy += " dispersion-correction=on";
  if (phase_error(better, model.speeds(), frequency) <= usual_accuracy) return remedy;
  const double points = model.speeds().points_per_wavelength(better, frequency);
  return sentence(remedy, " ppw=",
                  std::max(model.points_for(usual_accuracy, frequency), std::floor(points + 1.01)));
}

void warn_of_resolution(const WaveModel& model, const std::vector<double>& frequencies,
                        Warnings& warnings) {
  const double highest = frequencies.back();
  const Medium grid = model.grid_at(highest);
  try {
    model.speeds().check_resolution(grid, highest);
  } catch (const InvalidArgument& error) {
    const std::string hint = hint_of_units(model, highest);
    throw InvalidArgument(error.what() + (hint.empty() && !model.is_built_in()
                                              ? "; " + the_setting("ppw=5") + " makes a finer one"
                                              : hint));
  }
  if (model.may_refine() && model.gridding().accuracy) return;
  const double error = model.phase_error(highest),
               points = model.speeds().points_per_wavelength(grid, highest);
  if (error > usual_accuracy) {
    warnings.push_back(sentence(
        "with ", points, " points per wavelength at frequency ", highest,
        ", the phase may be off by ", std::ceil(100 * error) / 100, " radians across the model; ",
        the_setting(remedy_for_phase(model, highest).substr(1)), " would mend that"));
  } else if (points < 4 - 1e-9) {
    warnings.push_back(
        sentence("the grid has ", points, " points per wavelength at frequency ", highest,
                 "; below 4, sources and receivers between nodes are inexact, which ",
                 the_setting("ppw=5"), " would mend"));
  }
}

/// Refuses a scatterer that reaches a face, if any shot depends on the background.
void check_background(WaveModel& model, const Survey& survey, bool is_trial, Warnings& warnings) {
  const Medium& shape = model.shape();
  const std::optional<Point> receiver = first_outside(shape, survey.receivers);
  std::optional<std::complex<double>> checked;
  for (const Shot& shot : survey.shots) {
    const std::optional<Point> source = first_outside(shape, positions_of(shot.sources)),
                               outside = source ? source : receiver;
    if (!outside && !needs_background(shape, shot)) continue;
    const std::complex<double> background =
        shot.wave ? shot.wave->background
                  : shot.background.value_or(model.first_speed(shot.frequency));
    if (checked == background) continue;
    const Range share = model.even_share();
    const std::string cut = why_scatterer_is_cut(
                          model.comm(), model.on_planes(share, shot.frequency), share, background),
                      what = source ? "the source" : "the receiver";
    if (outside && !is_trial && !cut.empty()) refuse_outside(shape, what, *outside, cut);
    require(is_trial || cut.empty(), cut);
    if (!cut.empty()) warnings.push_back(cut);
    if (std::exchange(checked, background) || !outside || shot.background) continue;
    const std::string hint = why_outside(shape, *outside);
    if (!hint.empty())
      warnings.push_back(sentence(source ? "a source" : "a receiver",
                                  " lies outside the model, in its background", hint));
  }
}

}  // namespace

std::string extents_text(const Medium& medium, const Extents& extents) {
  return std::to_string(extents[0]) + (medium.planar ? "" : "x" + std::to_string(extents[1])) +
         "x" + std::to_string(extents[2]);
}

Point placed_in(const Medium& model, const std::string& what, Point point) {
  if (!model.contains(point)) refuse_outside(model, what, point, "");
  for (int axis = 0; axis < 3; ++axis)
    point[axis] =
        std::clamp(point[axis], model.origin[axis], model.origin[axis] + model.sides()[axis]);
  return point;
}

Point placed_in_or_around(const Medium& model, const std::string& what, const Point& point) {
  if (model.contains(point)) return placed_in(model, what, point);
  require_room_outside(model, what, point);
  return point;
}

void require_background_at(WaveModel& model, const Illumination& light, const std::string& what,
                           const Point& point) {
  const Range share = model.even_share();
  const std::complex<double> background =
      light.of_sources(model, {}).background.value_or(model.first_speed());
  const std::string cut =
      why_scatterer_is_cut(model.comm(), model.on_planes(share), share, background);
  if (!cut.empty()) refuse_outside(model.shape(), what, point, cut);
}

std::string why_so_large(WaveModel& model, double frequency) {
  const std::string sponge = explain_sponge(model, frequency);
  if (!model.is_regridded_at(frequency)) return sponge.empty() ? "" : "; " + sponge;
  const Medium grid = model.grid_at(frequency);
  return sentence("; at frequency ", frequency, " the slowest speed, ", model.speeds().slowest,
                  ", makes a grid of ", extents_text(grid, grid.grid()),
                  hint_of_units(model, frequency));
}

Warnings doubts_about(WaveModel& model, const Survey& survey, bool is_trial) {
  Warnings warnings;
  if (survey.shots.empty()) return warnings;
  warn_of_resolution(model, survey.frequencies(), warnings);
  if (!model.is_built_in()) warn_of_model(model, survey.frequencies(), warnings);
  warn_of_points(model.shape(), "source", survey.source_points(), warnings);
  warn_of_points(model.shape(), "receiver", survey.receivers, warnings);
  check_background(model, survey, is_trial, warnings);
  return warnings;
}

}  // namespace lytikos
