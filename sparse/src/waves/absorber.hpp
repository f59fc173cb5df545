// What keeps waves from coming back from the walls.
#pragma once

#include <lytikos/sparse/medium.hpp>

namespace lytikos {

/// A speed to three digits, within 0.5%. The grid, the layer and the stencil see speeds only so, so
/// that a small change of the model leaves them as they are, and the field has a derivative.
double rounded_speed(double speed);

/// The layer as a function of the coordinate, so that a finer grid can share it.
class LayerProfile {
 public:
  LayerProfile(const Medium& medium, const VelocityStatistics& speeds, double frequency);

  /// What a perfectly matched layer adds to a coordinate, which so leaves the real line.
  std::complex<double> stretch(int axis, double coordinate) const;
  /// The axis' term of s in k²(1 + is). In a sponge that is a quadratic ramp up to the walls.
  double sponge(int axis, double coordinate) const;

  /// A sponge's s at the walls.
  double damping = 1.25;

 private:
  /// How far a coordinate lies in the layer, as a signed share of the way to the wall.
  double depth(int axis, double coordinate) const;

  Absorber absorber_;
  std::complex<double> added_;
  std::array<std::array<double, 2>, 3> faces_{};
  Point thickness_{}, rate_{};
};

}  // namespace lytikos
