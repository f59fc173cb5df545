#pragma once

#include <lytikos/sparse/inversion.hpp>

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

/// Those of the model at the start and now, in one scale, above the misfits.
Canvas draw_comparison(const std::vector<Slice>& start, const std::vector<Slice>& now,
                       const std::vector<Point>& sources, const std::string& model_name,
                       const std::vector<InversionStep>& history);

/// In a logarithmic scale, within a rectangle. Each stage has its own line.
void draw_misfits(Canvas& canvas, int left, int top, int width, int height,
                  const std::vector<InversionStep>& history);

}  // namespace lytikos::io
