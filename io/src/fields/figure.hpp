#pragma once

#include <lytikos/sparse/medium.hpp>

#include "io/src/fields/canvas.hpp"

namespace lytikos::io {

/// One axis of a slice.
struct SliceAxis {
  int axis;
  Index nodes;
  double origin, length;
};

struct Slice {
  /// They run rightward and downward.
  SliceAxis across, down;
  /// The axis that is fixed, and where.
  int normal;
  double position;
  /// By rows.
  std::vector<double> field = {}, model = {};
};

/// Slices of the model, and beneath or beside them those of the field, each with a colour bar.
Canvas draw_figure(const std::vector<Slice>& slices, const std::vector<Point>& sources,
                   const std::string& model_name);

}  // namespace lytikos::io
