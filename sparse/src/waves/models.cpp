#include <algorithm>
#include <cmath>

#include <lytikos/sparse/models.hpp>

namespace lytikos {
namespace {

constexpr double sphere_index = 1.05;

double speed_in_cube(Model model, double x, double y, double z) {
  switch (model) {
  case Model::wedge:
    if (z < 0.4 + 0.1 * x + 0.05 * y) return 1.5;
    return z < 0.8 - 0.2 * x - 0.05 * y ? 1 : 2;
  case Model::sphere:
    x -= 0.5, y -= 0.5, z -= 0.5;
    return x * x + y * y + z * z <= 0.35 * 0.35 ? 1 / sphere_index : 1;
  default: return 1;
  }
}

}  // namespace

ModelProblem make_model(Model model, const Extents& grid, const ModelOptions& options) {
  const double resolution = options.points_per_wavelength;
  require(resolution > 0 && std::isfinite(resolution),
          "the points per wavelength must be positive and finite");
  Medium medium;
  medium.planar = options.planar;
  medium.free_surface = options.free_surface;
  medium.stencil = options.stencil;
  medium.absorber =
      options.absorber.value_or(options.stencil == 7 ? Absorber::sponge : Absorber::pml);
  medium.nodes = grid;
  for (int axis = 0; axis < 3; ++axis) {
    if (!medium.has_axis(axis)) continue;
    const double usual =
        medium.absorber == Absorber::pml ? (options.planar ? 18 : 8) : std::round(1.5 * resolution);
    require(grid[axis] != 1 || options.layer.has_value(),
            "no wave fits between the walls of an axis with one node; a 2D grid has two sizes");
    // The usual layer must leave a wavelength of model.
    const Index layer = medium.layer[axis] = options.layer.value_or(
        2 * usual + resolution <= grid[axis] ? static_cast<Index>(usual) : grid[axis] / 4);
    require(grid[axis] < 1 || layer <= (grid[axis] - 1 - medium.has_cells()) / 2,
            "a layer of " + std::to_string(layer) + " cells a side leaves nothing of " +
                std::to_string(grid[axis]) + " nodes");
    medium.nodes[axis] -= medium.margin(axis, 0) + medium.margin(axis, 1) + medium.has_cells();
  }
  medium.check();

  const Extents nodes = medium.nodes;
  const double h = 1.0 / std::max<Index>(1, *std::max_element(nodes.begin(), nodes.end()) - 1);
  medium.spacing = {h, h, h};
  medium.speed = [model, nodes](Index i, Index j, Index k) {
    const auto fraction = [](Index at, Index count) {
      return count > 1 ? at / (count - 1.0) : 0.5;
    };
    return speed_in_cube(model, fraction(i, nodes[0]), fraction(j, nodes[1]),
                         fraction(k, nodes[2]));
  };
  Point source{0.37, 0.55, 0.1};
  for (int axis = 0; axis < 3; ++axis) source[axis] *= (nodes[axis] - 1) * h;
  const double slowest = model == Model::sphere ? 1 / sphere_index : 1;
  return {
      medium, slowest / (resolution * h), source, {slowest, model == Model::wedge ? 2.0 : 1.0, 0}};
}

}  // namespace lytikos
