#pragma once

#include <array>
#include <vector>

#include <lytikos/core/index.hpp>

namespace lytikos::io {

/// Which of its two arrays a slice shows.
enum class SliceContent { model, field };

/// One axis of a slice.
struct SliceAxis {
  /// It is 0 for x, 1 for y and 2 for z.
  int axis;
  Index nodes;
  double origin, length;
  /// Whether a free surface lies at the start of the axis, and at its end.
  std::array<bool, 2> free_surface;
};

/// One plane of a model, with the real part of a field on it.
struct Slice {
  /// These axes run rightward and downward in the picture.
  SliceAxis across, down;
  /// The axis that is fixed, and the plane's position on it.
  int normal;
  double position;
  /// A source or a receiver is shown if it lies at most this far from the plane. In 3D it is the
  /// spacing along the normal.
  double reach;
  /// The values at the nodes, row by row.
  std::vector<double> field = {}, model = {};
};

}  // namespace lytikos::io
