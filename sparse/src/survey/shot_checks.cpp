#include "sparse/src/survey/shot_checks.hpp"

#include <algorithm>

#include <lytikos/core/message.hpp>
#include <lytikos/core/scalar.hpp>

#include "sparse/src/waves/incident.hpp"

namespace lytikos {
namespace {

bool lies_on_free_surface(const Medium& model, const Point& point) {
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2, end = face % 2;
    const double last = model.nodes[axis] - 1;
    const double cells_away = (point[axis] - model.origin[axis]) / model.spacing[axis] - end * last;
    if (model.free_surface[axis][end] &&
        std::abs(cells_away) <= std::max(1e-6, 4 * unit_roundoff<float> * last))
      return true;
  }
  return false;
}

/// Returns why the model can have no uniform background, or nothing.
std::string why_no_background(const Medium& model) {
  if (model.free_surface != FreeSurfaces{})
    return "a model with a free surface has no uniform background";
  return model.has_cells()
             ? ""
             : "the background of point sources and receivers needs " + the_setting("stencil=27");
}

}  // namespace

bool radiates(const Shot& shot, const Medium& model) {
  return shot.wave || std::any_of(shot.sources.begin(), shot.sources.end(), [&](const auto& each) {
           return each.amplitude != 0.0 && !lies_on_free_surface(model, each.position);
         });
}

Warnings check_free_surfaces(const Medium& model, const std::string& what,
                             const std::vector<Point>& points) {
  const std::size_t count = std::count_if(points.begin(), points.end(), [&](const Point& point) {
    return lies_on_free_surface(model, point);
  });
  if (count == 0) return {};
  const std::string message =
      (count == 1 ? "a " + what + " lies" : sentence(count, " ", what, "s lie")) +
      " on the free surface, where the field is zero, so that gives only zeros: put it a little "
      "way inside";
  require(count < points.size(), message);
  return {message};
}

/// The part that is cut off is judged beside the part that is there: by the mean contrast of each
/// face over that of the whole model.
std::string why_scatterer_is_cut(const Communicator& comm, const Medium& model, Range planes,
                                 std::complex<double> background) {
  constexpr double tolerable_share = 0.05, rounding = 1e-6;
  const Extents& n = model.nodes;
  const double density =
      comm.sum(model.density && planes.contains(0) ? model.density(0, 0, 0) : 0.0);
  // The six faces, and then the whole.
  std::array<double, 7> contrasts{};
  for (Index at = planes.begin * n[1] * n[2]; at < planes.end * n[1] * n[2]; ++at) {
    const Extents node{at / n[2] / n[1], at / n[2] % n[1], at % n[2]};
    const std::complex<double> excess = std::apply(model.speed, node) - background;
    const double contrast =
        std::sqrt(std::norm(excess) / std::norm(background)) +
        (model.density ? std::abs(std::apply(model.density, node) / density - 1) / 2 : 0);
    contrasts[6] += contrast;
    for (int face = 0; face < 6; ++face) {
      const int axis = face / 2;
      if (model.has_axis(axis) && node[axis] == face % 2 * (n[axis] - 1))
        contrasts[face] += contrast * n[axis];
    }
  }
  comm.sum(contrasts.data(), contrasts.size());
  const auto face = std::max_element(contrasts.begin(), contrasts.end() - 1) - contrasts.begin();
  const double mean = contrasts[face] / n[0] / n[1] / n[2];
  if (mean <= rounding || contrasts[face] <= tolerable_share * contrasts[6]) return {};
  const bool is_lossy = comm.any(planes.contains(0) && model.speed(0, 0, 0).imag() != 0);
  return sentence(
      "the model differs from the background on its faces, so the scatterer is cut off: on ",
      "xyz"[face / 2], face % 2 == 0 ? "min" : "max", " by ", two_digits(100 * mean),
      "% on average; plane waves, scattered fields and points outside the model need a model that "
      "is surrounded by the background",
      model.density ? ", with the first node's density" : "", "; pad the model, or check ",
      the_setting("background"),
      is_lossy && background.imag() == 0 ? ", which has no absorption where the model has; without "
                                           "it the first node is the background"
                                         : "");
}

bool needs_background(const Medium& model, const Shot& shot) {
  return shot.wave || shot.removes_incident || !shot.far_field.empty() ||
         first_outside(model, positions_of(shot.sources));
}

std::optional<Point> first_outside(const Medium& model, const std::vector<Point>& points) {
  const auto found = std::find_if(points.begin(), points.end(),
                                  [&](const Point& point) { return !model.contains(point); });
  return found == points.end() ? std::nullopt : std::optional(*found);
}

std::string why_outside(const Medium& model, const Point& point) {
  Medium turned = model;
  std::swap(turned.nodes[0], turned.nodes[2]);
  if (turned.contains(point)) {
    return sentence("; it would lie inside if the model were transposed, which is read as ",
                    model.planar ? "(nx, nz)" : "(nx, ny, nz)");
  }
  double reach = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (model.sides()[axis] > 0)
      reach = std::max(reach, std::abs(point[axis] - model.origin[axis]) / model.sides()[axis]);
  }
  if (reach < 20) return {};
  if (!model.contains({point[0] / 1000, point[1] / 1000, point[2] / 1000}))
    return "; " + the_setting("origin") + " tells where the model's first node lies";
  return "; a thousandth of that lies inside, so it may not be in the units of " +
         the_setting("spacing") + ", or it may need " + the_setting("origin");
}

void refuse_outside(const Medium& model, const std::string& what, const Point& point,
                    const std::string& reason) {
  std::string message = what + " lies outside the model";
  try {
    model.check_inside(what, point);
  } catch (const InvalidArgument& error) {
    message = error.what() + why_outside(model, point);
  }
  throw InvalidArgument(reason.empty() ? message : message + "; and " + reason);
}

void require_room_outside(const Medium& model, const std::string& what, const Point& point) {
  const bool is_finite = std::isfinite(std::hypot(point[0], point[1], point[2]));
  const std::string reason = is_finite ? why_no_background(model) : "it must be finite";
  if (!reason.empty()) refuse_outside(model, what, point, reason);
}

void check_points(const Communicator& comm, const Medium& model, const std::string& what,
                  const std::vector<Point>& points) {
  comm.collectively([&] {
    for (const Point& point : points) {
      if (!model.contains(point)) require_room_outside(model, what, point);
    }
  });
}

void check_shot(const Communicator& comm, const Medium& model, const Shot& shot) {
  const std::vector<Point> points = positions_of(shot.sources);
  comm.collectively([&] {
    require(!shot.wave || points.empty(), "a shot has sources or a plane wave, but not both");
    if (shot.wave) shot.wave->check(model);
    if (shot.background) PlaneWave{{1, 0, 0}, *shot.background}.check(Medium());
    const bool asks_for_it = (!shot.wave && shot.removes_incident) || !shot.far_field.empty();
    require(!asks_for_it || why_no_background(model).empty(),
            "the scattered field cannot be found: " + why_no_background(model));
    for (const Point& d : shot.far_field) {
      require(std::abs(std::hypot(d[0], d[1], d[2]) - 1) < 1e-6 && (!model.planar || d[1] == 0),
              "the directions of the far field must be unit vectors, in 2D without a y");
    }
  });
  check_points(comm, model, "the source", points);
  comm.require_same("the kind of shot", shot.wave.has_value(), shot.is_scattered(),
                    shot.far_field.size(), first_outside(model, points).has_value());
}

}  // namespace lytikos
