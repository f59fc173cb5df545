#include <algorithm>
#include <cfloat>
#include <cmath>
#include <tuple>
#include <utility>

#include <lytikos/io/plot.hpp>

#include "io/src/disk_file.hpp"
#include "io/src/fields/figure.hpp"

namespace lytikos::io {
namespace {

constexpr bool has_cairo = LYTIKOS_HAS_CAIRO;

/// The planes through a point, on rank 0. `values` gives the field and the model at a node of this
/// rank's `planes`, from its place among them. Collective.
template <class Values>
std::vector<Slice> slices_through(const Communicator& comm, const Medium& medium,
                                  const Point& point, Range planes, const Values& values) {
  require(has_cairo, "this build draws no pictures, because it was made without Cairo");
  std::vector<Slice> slices;
  const Extents& n = medium.nodes;
  const auto along = [&](int axis) {
    return SliceAxis{axis, n[axis], medium.origin[axis], medium.sides()[axis],
                     medium.free_surface[axis]};
  };
  for (const auto& [across, down, normal] : {std::array<int, 3>{0, 2, 1}, {1, 2, 0}, {0, 1, 2}}) {
    if (medium.planar && normal != 1) continue;
    Extents node{};
    node[normal] = std::clamp<Index>(
        std::llround((point[normal] - medium.origin[normal]) / medium.spacing[normal]), 0,
        n[normal] - 1);
    const double position = medium.origin[normal] + node[normal] * medium.spacing[normal];
    Slice slice{along(across), along(down), normal,
                std::abs(position) < 1e-9 * medium.spacing[normal] ? 0 : position,
                medium.planar ? HUGE_VAL : medium.spacing[normal]};
    slice.field = slice.model = std::vector<double>(n[across] * n[down]);
    for (Index at = 0; at < n[across] * n[down]; ++at) {
      node[across] = at % n[across];
      node[down] = at / n[across];
      if (!planes.contains(node[0])) continue;
      std::tie(slice.field[at], slice.model[at]) =
          values(node, ((node[0] - planes.begin) * n[1] + node[1]) * n[2] + node[2]);
    }
    comm.sum(slice.field.data(), slice.field.size());
    comm.sum(slice.model.data(), slice.model.size());
    if (comm.rank() == 0) slices.push_back(std::move(slice));
  }
  return slices;
}

Point middle_of(const Medium& medium) {
  Point middle = medium.origin;
  for (int axis = 0; axis < 3; ++axis) middle[axis] += medium.sides()[axis] / 2;
  return middle;
}

Point centre_of(const std::vector<Point>& points) {
  Point centre{};
  for (const Point& point : points) {
    for (int axis = 0; axis < 3; ++axis)
      centre[axis] += point[axis] / static_cast<double>(points.size());
  }
  return centre;
}

/// Zero decibels is the largest modulus in the slices.
void turn_to_decibels(std::vector<Slice>& slices) {
  double peak = DBL_MIN;
  for (const Slice& slice : slices) {
    for (const double value : slice.field) peak = std::fmax(peak, value);
  }
  for (Slice& slice : slices) {
    for (double& value : slice.field) value = 20 * std::log10(std::fmax(value / peak, 1e-10));
  }
}

const char* quantity_name(bool indices) { return indices ? "refractive index" : "speed"; }

std::vector<Point> those_in(const Medium& medium, std::vector<Point> points) {
  const auto is_outside = [&](const Point& point) { return !medium.contains(point); };
  points.erase(std::remove_if(points.begin(), points.end(), is_outside), points.end());
  return points;
}

/// The planes through the middle of a model whose `values` are shared evenly. Collective.
std::vector<Slice> middle_slices(const Communicator& comm, const Medium& shape,
                                 const std::vector<double>& values) {
  const Range share = Range{0, shape.nodes[0]}.share(comm.rank(), comm.size());
  comm.collectively([&] {
    require(static_cast<Index>(values.size()) == share.size() * shape.nodes[1] * shape.nodes[2],
            "the values are of another model");
  });
  return slices_through(comm, shape, middle_of(shape), share,
                        [&](const Extents&, Index place) { return std::pair(0.0, values[place]); });
}

}  // namespace

bool can_plot() { return has_cairo; }

std::string plot_field(const Communicator& comm, const Medium& medium, const FieldSlab& field,
                       const std::vector<Point>& all_sources, bool as_indices,
                       const std::vector<Point>& receivers, const FieldView& view) {
  const std::vector<Point> sources = those_in(medium, all_sources);
  constexpr std::size_t most_stars = 12;
  const bool is_extended = sources.size() > most_stars;
  const Point usual = sources.empty() ? middle_of(medium)
                      : is_extended   ? centre_of(sources)
                                      : sources.front();
  std::vector<Slice> slices =
      slices_through(comm, medium, view.through.value_or(usual), field.planes,
                     [&](const Extents& node, Index place) {
                       const std::complex<double> speed = std::apply(medium.speed, node);
                       return std::pair(view.part == FieldPart::real ? field[place].real()
                                                                     : std::abs(field[place]),
                                        (as_indices ? 1.0 / speed : speed).real());
                     });
  if (view.part == FieldPart::decibels) turn_to_decibels(slices);
  const FigureLabels labels{quantity_name(as_indices), sources, those_in(medium, receivers),
                            is_extended};
  std::string png;
  if constexpr (has_cairo)
    on_first_rank(comm, [&] { png = field_figure(slices, labels, view.part); });
  return png;
}

std::string plot_inversion(const WaveModel& model, const std::vector<double>& start,
                           const InversionState& state, const std::vector<Point>& sources,
                           bool of_indices, const std::vector<Point>& receivers) {
  const Medium& shape = model.shape();
  const std::vector<double> values(state.values.begin(),
                                   state.values.begin() + state.values.size() / state.unknowns);
  const std::vector<Slice> before = middle_slices(model.comm(), shape, start),
                           now = middle_slices(model.comm(), shape, values);
  const FigureLabels labels{quantity_name(of_indices), those_in(shape, sources),
                            those_in(shape, receivers)};
  std::string png;
  if constexpr (has_cairo)
    on_first_rank(model.comm(),
                  [&] { png = inversion_figure(before, now, labels, state.history); });
  return png;
}

std::string plot_tomogram(const Communicator& comm, const Medium& grid,
                          const std::vector<double>& rytov, const std::vector<double>& refined) {
  const std::vector<Slice> before = middle_slices(comm, grid, rytov),
                           now = middle_slices(comm, grid, refined);
  std::string png;
  if constexpr (has_cairo)
    on_first_rank(comm, [&] {
      png = tomography_figure(before, now, {quantity_name(true), {}, {}});
    });
  return png;
}

}  // namespace lytikos::io
