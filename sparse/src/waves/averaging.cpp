#include "sparse/src/waves/averaging.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "sparse/src/waves/interpolation.hpp"

namespace lytikos {
namespace {

/// In cells of the new grid.
constexpr double filter_radius = 5;

using Filters = std::array<std::vector<std::vector<FilterTap>>, 3>;

/// One of the model's planes, filtered along z and y.
std::vector<Filtered> filter_plane(const Medium& model, const Filters& filters, Index i) {
  const auto ny = static_cast<Index>(filters[1].size()), nz = static_cast<Index>(filters[2].size());
  std::vector<Filtered> row(model.nodes[2]), rows(model.nodes[1] * nz), plane(ny * nz);
  for (Index j = 0; j < model.nodes[1]; ++j) {
    for (Index k = 0; k < model.nodes[2]; ++k) {
      const std::complex<double> speed = model.speed(i, j, k),
                                 slowness = std::conj(speed) / std::norm(speed);
      const double density = model.density ? model.density(i, j, k) : 1,
                   log = model.density ? std::log(density) : 0;
      const std::complex<double> kappa = slowness * slowness / density;
      row[k] = {{kappa, kappa}, {1 / density, 1 / density}, {log, log}};
    }
    for (Index k = 0; k < nz; ++k) {
      for (const FilterTap& tap : filters[2][k]) rows[j * nz + k].add(tap, row[tap.node]);
    }
  }
  for (Index j = 0; j < ny; ++j) {
    for (const FilterTap& tap : filters[1][j]) {
      for (Index k = 0; k < nz; ++k) plane[j * nz + k].add(tap, rows[tap.node * nz + k]);
    }
  }
  return plane;
}

}  // namespace

std::vector<FilterTap> filter_taps(const Medium& model, const Medium& grid, int axis, Index n) {
  if (!model.has_axis(axis)) return {{0, 1, 1}};
  const double h = model.spacing[axis], parts = std::ceil(h / grid.spacing[axis] - 1e-9);
  const double cells = (grid.origin[axis] + n * grid.spacing[axis] - model.origin[axis]) / h;
  const double at = parts * (cells + 0.5) - 0.5, width = parts * grid.spacing[axis] / h;
  std::vector<FilterTap> taps;
  double total = 0;
  for (Index i = std::llround(std::ceil(at - filter_radius * width));
       i < at + filter_radius * width; ++i) {
    const Index node =
        std::clamp<Index>(std::llround(std::floor(i / parts)), 0, model.nodes[axis] - 1);
    if (taps.empty() || taps.back().node != node) taps.push_back({node, 0, 0});
    const double distance = (i - at) / width,
                 lanczos = sinc(distance) * sinc(distance / filter_radius);
    taps.back().sharp += lanczos;
    taps.back().mean += std::clamp((width + 1) / 2 - std::abs(i - at), 0.0, 1.0) / width;
    total += lanczos;
  }
  for (FilterTap& tap : taps) tap.sharp /= total;
  return taps;
}

Medium regridded(const Medium& model, double spacing) {
  require(spacing > 0 && std::isfinite(spacing), "the spacing must be positive and finite");
  Medium grid = model;
  grid.speed = nullptr;
  grid.spacing.fill(spacing);
  for (int axis = 0; axis < 3; ++axis) {
    if (!model.has_axis(axis)) continue;
    const auto [first_is_free, last_is_free] = model.free_surface[axis];
    const double side = model.sides()[axis];
    const double cells =
        std::max<double>(first_is_free + last_is_free, std::ceil(side / spacing - 1e-9));
    require(cells < 1e15, "the grid has too many nodes to number");
    grid.nodes[axis] = std::llround(cells) + 1;
    if (first_is_free && last_is_free) grid.spacing[axis] = side / cells;
    else if (last_is_free) grid.origin[axis] += side - cells * spacing;
  }
  return grid;
}

Range planes_averaged(const Medium& model, const Medium& grid, Range planes) {
  if (planes.empty()) return {};
  return {filter_taps(model, grid, 0, planes.begin).front().node,
          filter_taps(model, grid, 0, planes.end - 1).back().node + 1};
}

void for_each_filtered(const Medium& model, const Medium& grid, Range planes,
                       const std::function<void(const Filtered&)>& visit) {
  Filters filters;
  for (int axis = 1; axis < 3; ++axis) {
    for (Index n = 0; n < grid.nodes[axis]; ++n)
      filters[axis].push_back(filter_taps(model, grid, axis, n));
  }
  const Index size = grid.nodes[1] * grid.nodes[2];
  std::map<Index, std::vector<Filtered>> in_reach;
  for (Index i = planes.begin; i < planes.end; ++i) {
    const std::vector<FilterTap> taps = filter_taps(model, grid, 0, i);
    in_reach.erase(in_reach.begin(), in_reach.lower_bound(taps.front().node));
    std::vector<Filtered> plane(size);
    for (const FilterTap& tap : taps) {
      std::vector<Filtered>& source = in_reach[tap.node];
      if (source.empty()) source = filter_plane(model, filters, tap.node);
      for (Index at = 0; at < size; ++at) plane[at].add(tap, source[at]);
    }
    for (const Filtered& node : plane) visit(node);
  }
}

Medium averaged_onto(const Medium& model, const Medium& grid, Range planes) {
  const Index count = planes.size() * grid.nodes[1] * grid.nodes[2];
  Material material{planes};
  material.has_density = static_cast<bool>(model.density);
  material.speed.complexes.reserve(count);
  material.density.reals.reserve(material.has_density ? count : 0);
  for_each_filtered(model, grid, planes, [&](const Filtered& node) {
    material.speed.complexes.emplace_back(node.speed());
    if (material.has_density)
      material.density.reals.push_back(std::exp(node.log_density.within(most_ringing)));
  });
  return filled_with(grid, std::move(material));
}

}  // namespace lytikos
