#pragma once

#include <optional>

#include <lytikos/sparse/medium.hpp>

namespace lytikos {

/// In the unit cube inside the layer.
enum class Model {
  uniform,  ///< speed 1
  wedge,    ///< speeds 1.5, 1 and 2 with rising z, parted by two tilted planes
  sphere    ///< index 1.05 within 0.35 of the centre
};

struct ModelOptions {
  /// For the shortest wave.
  double points_per_wavelength = 10;
  /// In cells. Without it, 1.5 wavelengths of sponge or 8 matched cells (18 in 2D), or a quarter of
  /// an axis that has no room for that.
  std::optional<Index> layer = {};
  /// As in Medium.
  FreeSurfaces free_surface = {};
  bool planar = false;
  int stencil = 7;
  Absorber absorber = Absorber::sponge;
};

struct ModelProblem {
  Medium medium;
  double frequency;
  Point source;
  /// Bounds, which a coarse grid may not reach.
  SpeedSurvey speeds;
};

/// A built-in model on a grid that includes the layer. The spacings are equal and the longest side
/// is 1, so that on an oblong grid the cube is squeezed, with all that is in it.
ModelProblem make_model(Model model, const Extents& grid, const ModelOptions& options = {});

}  // namespace lytikos
