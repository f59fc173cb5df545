#include "sparse/src/waves/averaging.hpp"

#include <algorithm>
#include <cmath>

#include <lytikos/core/compat/math.hpp>

#include "sparse/src/waves/absorber.hpp"

namespace lytikos {
namespace {

/// In cells of the new grid.
constexpr int filter_radius = 5;

double sinc(double x) { return x == 0 ? 1 : std::sin(math::pi * x) / (math::pi * x); }

/// Lanczos's interpolant at `t` of what is 0 at the whole numbers up to 0, and 1 from 1 on.
double sharp_step(double t) {
  if (t <= 1 - filter_radius || t >= filter_radius) return t > 0 ? 1 : 0;
  double above = 0, total = 0;
  for (int n = 1 - filter_radius; n <= filter_radius; ++n) {
    const double face = std::floor(t) + n,
                 lanczos = sinc(t - face) * sinc((t - face) / filter_radius);
    total += lanczos;
    above += face > 0 ? lanczos : 0;
  }
  return above / total;
}

/// One of the model's planes, filtered along z and y.
std::vector<Filtered> filter_plane(const Medium& model, const AveragedPlanes::Filters& filters,
                                   Index i) {
  const auto ny = static_cast<Index>(filters[1].size()), nz = static_cast<Index>(filters[2].size());
  std::vector<Filtered> row(model.nodes[2]), rows(model.nodes[1] * nz), plane(ny * nz);
  for (Index j = 0; j < model.nodes[1]; ++j) {
    for (Index k = 0; k < model.nodes[2]; ++k) {
      const std::complex<double> speed = model.speed(i, j, k),
                                 slowness = std::conj(speed) / std::norm(speed);
      const double density = model.density ? model.density(i, j, k) : 1,
                   log = model.density ? std::log(density) : 0;
      const std::complex<double> kappa = slowness * slowness / density;
      row[k] = {{kappa, kappa}, {1 / density, 1 / density}, {log, log}, {density, density}};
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
  // The model's blocks, in cells of the new grid from the face before its node n.
  const double width = model.spacing[axis] / grid.spacing[axis],
               first = (model.origin[axis] - grid.origin[axis]) / grid.spacing[axis] - n + 0.5 -
                       width / 2;
  const Index last = model.nodes[axis] - 1;
  // The layer continues the outermost cells, so they must not ring.
  for (int end = 0; end < 2; ++end) {
    if (n == end * (grid.nodes[axis] - 1) && grid.nodes[axis] > 1 && grid.margin(axis, end) > 0)
      return {{end * last, 1, 1}};
  }
  const auto block_at = [&](double t) {
    return std::llround(std::clamp<double>(std::floor((t - first) / width), 0, last));
  };
  const auto face = [&](Index block) {
    return block == 0 ? -infinity : block > last ? infinity : first + block * width;
  };
  std::vector<FilterTap> taps;
  for (Index block = block_at(1 - filter_radius); block <= block_at(filter_radius); ++block) {
    const double from = face(block), to = face(block + 1);
    taps.push_back({block, sharp_step(to) - sharp_step(from),
                    std::clamp(to, 0.0, 1.0) - std::clamp(from, 0.0, 1.0)});
  }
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
  Range read{INT64_MAX, 0};
  for (const Index i : {planes.begin, planes.begin + 1, planes.end - 2, planes.end - 1}) {
    if (!planes.contains(i)) continue;
    const std::vector<FilterTap> taps = filter_taps(model, grid, 0, i);
    read = {smaller(read.begin, taps.front().node), larger(read.end, taps.back().node + 1)};
  }
  return read;
}

AveragedPlanes::AveragedPlanes(const Medium& model, const Medium& grid)
    : model_(model), grid_(grid) {
  for (int axis = 1; axis < 3; ++axis) {
    for (Index n = 0; n < grid.nodes[axis]; ++n)
      filters_[axis].push_back(filter_taps(model, grid, axis, n));
  }
}

std::vector<Filtered> AveragedPlanes::operator()(Index i) {
  const std::vector<FilterTap> taps = filter_taps(model_, grid_, 0, i);
  in_reach_.erase(in_reach_.begin(), in_reach_.lower_bound(taps.front().node));
  Filtered empty;
  if (grid_.fitted_to)
    empty.squared_slowness = std::pow(rounded_speed(grid_.fitted_to->slowest), -2);
  std::vector<Filtered> plane(grid_.nodes[1] * grid_.nodes[2], empty);
  for (const FilterTap& tap : taps) {
    std::vector<Filtered>& source = in_reach_[tap.node];
    if (source.empty()) source = filter_plane(model_, filters_, tap.node);
    for (std::size_t at = 0; at < plane.size(); ++at) plane[at].add(tap, source[at]);
  }
  return plane;
}

Medium averaged_onto(const Medium& model, const Medium& grid, Range planes) {
  const Index count = planes.size() * grid.nodes[1] * grid.nodes[2];
  Material material{planes};
  material.has_density = static_cast<bool>(model.density);
  material.speed.complexes.reserve(count);
  material.density.reals.reserve(material.has_density ? count : 0);
  AveragedPlanes averaged(model, grid);
  for (Index i = planes.begin; i < planes.end; ++i) {
    for (const Filtered& node : averaged(i)) {
      material.speed.complexes.emplace_back(node.speed());
      if (material.has_density) material.density.reals.push_back(node.typical_density());
    }
  }
  return filled_with(grid, std::move(material));
}

}  // namespace lytikos
