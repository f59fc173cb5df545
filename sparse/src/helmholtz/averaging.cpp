// What scatters a wave is the part of the compressibility κ = 1 / ρc² and of ln ρ that the new grid
// can hold, so they go through a sharp low-pass filter. A mean over each cell would weaken every
// reflection. The filter rings at a strong jump, and is kept near that mean.
#include <algorithm>
#include <cmath>
#include <map>

#include <lytikos/sparse/material.hpp>

#include "sparse/src/helmholtz/interpolation.hpp"

namespace lytikos {
namespace {

/// In cells of the coarser of the two grids.
constexpr double filter_radius = 5;
constexpr double most_ringing = 1.3;

struct FilterTap {
  Index node;
  double sharp, mean;
};

/// For node n of the grid. The model continues beyond its faces.
std::vector<FilterTap> filter_taps(const Medium& model, const Medium& grid, int axis, Index n) {
  if (!model.has_axis(axis)) return {{0, 1, 1}};
  const double at =
      (grid.origin[axis] + n * grid.spacing[axis] - model.origin[axis]) / model.spacing[axis];
  const double width = std::max(1.0, grid.spacing[axis] / model.spacing[axis]);
  std::vector<FilterTap> taps;
  double total = 0;
  for (Index i = std::llround(std::ceil(at - filter_radius * width));
       i < at + filter_radius * width; ++i) {
    const Index node = std::clamp<Index>(i, 0, model.nodes[axis] - 1);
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

struct Filtered {
  std::complex<double> sharp_kappa;
  double mean_kappa = 0, sharp_log_density = 0, mean_log_density = 0;

  void add(const FilterTap& tap, const Filtered& other) {
    sharp_kappa += tap.sharp * other.sharp_kappa;
    mean_kappa += tap.mean * other.mean_kappa;
    sharp_log_density += tap.sharp * other.sharp_log_density;
    mean_log_density += tap.mean * other.mean_log_density;
  }
};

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
      row[k] = {slowness * slowness / density, std::norm(slowness) / density, log, log};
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

void append_node(const Filtered& node, Material& material) {
  const double leeway = std::log(most_ringing);
  const double density = std::exp(std::clamp(node.sharp_log_density, node.mean_log_density - leeway,
                                             node.mean_log_density + leeway));
  const std::complex<double> sharp(node.sharp_kappa.real(), std::max(0.0, node.sharp_kappa.imag()));
  const double size = std::clamp(std::copysign(std::abs(sharp), sharp.real()),
                                 node.mean_kappa / most_ringing, node.mean_kappa * most_ringing);
  const double angle = std::atan2(sharp.imag(), std::max(sharp.real(), size / 2));
  material.speed.complexes.emplace_back(std::polar(1 / std::sqrt(size * density), -angle / 2));
  if (material.has_density) material.density.reals.push_back(density);
}

}  // namespace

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

Medium averaged_onto(const Medium& model, const Medium& grid, Range planes) {
  Filters filters;
  for (int axis = 1; axis < 3; ++axis) {
    for (Index n = 0; n < grid.nodes[axis]; ++n)
      filters[axis].push_back(filter_taps(model, grid, axis, n));
  }
  const Index size = grid.nodes[1] * grid.nodes[2];
  Material material{planes};
  material.has_density = static_cast<bool>(model.density);
  material.speed.complexes.reserve(planes.size() * size);
  material.density.reals.reserve(material.has_density ? planes.size() * size : 0);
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
    for (const Filtered& node : plane) append_node(node, material);
  }
  return filled_with(grid, std::move(material));
}

}  // namespace lytikos
