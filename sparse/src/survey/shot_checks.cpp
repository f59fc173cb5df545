#include "sparse/src/survey/shot_checks.hpp"

#include <algorithm>

#include <lytikos/core/message.hpp>
#include <lytikos/core/scalar.hpp>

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
  return sentence(
      "the model differs from the background on its faces, so the scatterer is cut off: on ",
      "xyz"[face / 2], face % 2 == 0 ? "min" : "max", " by ", two_digits(100 * mean),
      "% on average; a plane wave needs a model that is surrounded by the background",
      model.density ? ", with the first node's density" : "", "; pad the model, or check ",
      the_setting("background"));
}

}  // namespace lytikos
