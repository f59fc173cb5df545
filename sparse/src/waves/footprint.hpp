// The weights that give the field at a point. They are a product of one factor for each axis, which
// follows the material on the line of cells through the point.
#pragma once

#include "sparse/src/waves/interpolation.hpp"

namespace lytikos {

/// The unknowns that a point touches on some planes, and their weights, along each axis.
struct Footprint {
  Range nodes[3];
  FastComplex weights[3][most_taps];

  bool empty() const { return nodes[0].empty(); }
};

/// The derivative of a footprint's weights along one axis, by the speed of one cell.
struct FootprintDerivative {
  int axis;
  /// The model's node that has that speed.
  Extents node;
  FastComplex weights[most_taps];
};

/// Makes footprints on some `planes` of the grid. A point outside the model has an empty
/// footprint. One is for one thread.
class Footprints {
 public:
  /// `values` is as for CellMaterial.
  Footprints(const Medium& values, const Discretization& scheme, Range planes);

  Footprint at(const Point& point);
  /// Returns the footprint that the point would have in a uniform medium.
  Footprint plain_at(const Point& point) const;
  /// Returns the derivatives by all the speeds that the weights depend on.
  std::vector<FootprintDerivative> derivatives_at(const Point& point);

  /// Returns the planes that a point touches, whether or not they are among `planes`.
  Range planes_at(const Point& point) const { return axes_[0].at(point[0]).touched(); }

 private:
  using PointTaps = std::array<Taps, 3>;

  PointTaps taps_at(const Point& point) const;
  Footprint plain(const PointTaps& taps) const;
  /// Whether the weights along an axis depend on the material.
  bool follows_material(const Taps& taps) const { return has_cells_ && !taps.is_on_unknown; }
  Extents node_on_line(const PointTaps& taps, int axis, int cell) const;
  LineOfCells line_along(const PointTaps& taps, int axis);

  const Medium& shape_;
  bool has_cells_;
  Range planes_;
  std::array<AxisInterpolation, 3> axes_;
  CellMaterial material_;
};

}  // namespace lytikos
