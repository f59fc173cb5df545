// What keeps waves from coming back from the walls.
#pragma once

#include <lytikos/sparse/medium.hpp>

#include "sparse/src/grid/axis.hpp"

namespace lytikos {

/// A speed to three digits, within 0.5%. The grid, the layer and the stencil see speeds only so, so
/// that a small change of the model leaves them as they are, and the field has a derivative.
double rounded_speed(double speed);

/// The nodes of the grid in units of `h`. In a perfectly matched layer they leave the real line.
Axis axis_of(const Medium& medium, int axis, double h, const VelocityStatistics& speeds,
             double frequency);

/// For each node along an axis, its term of s in k²(1 + is). In a sponge that is a quadratic ramp
/// up to the walls, and otherwise zero.
std::vector<double> sponge_along(const Medium& medium, int axis);

}  // namespace lytikos
