#pragma once

#include <optional>

#include <lytikos/sparse/medium.hpp>

namespace lytikos {

/// Names a built-in model, which fills the unit cube inside the absorbing layer.
enum class Model {
  uniform,  ///< speed 1
  wedge,    ///< speeds 1.5, 1 and 2 with rising z, parted by two tilted planes
  sphere    ///< index 1.05 within 0.35 of the centre
};

struct ModelOptions {
  /// The points per wavelength apply to the shortest wave.
  double points_per_wavelength = 10;
  /// The absorbing layer's width in cells. The default is 1.5 wavelengths of sponge or 8 matched
  /// cells (18 in 2D), or a quarter of an axis that has no room for that.
  std::optional<Index> layer = {};
  /// The remaining options set the members of `Medium` that have the same names.
  FreeSurfaces free_surface = {};
  bool planar = false;
  int stencil = 27;
  /// The default is a matched layer for 27 points, and a sponge for 7.
  std::optional<Absorber> absorber = {};
};

struct ModelProblem {
  Medium medium;
  double frequency;
  Point source;
  /// These speeds are bounds, which a coarse grid may not reach.
  VelocityStatistics speeds;
};

/// Returns a built-in model on a `grid` of unknowns, which includes the layer. The spacings are
/// equal and the longest side is 1, so an oblong grid squeezes the cube and its contents. Throws
/// `InvalidArgument` for invalid options, or if the layer leaves no nodes.
ModelProblem make_model(Model model, const Extents& grid, const ModelOptions& options = {});

}  // namespace lytikos
