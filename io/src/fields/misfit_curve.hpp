#pragma once

#include <vector>

#include <lytikos/sparse/inversion.hpp>

#include "io/src/fields/drawing.hpp"

namespace lytikos::io {

/// Draws the relative misfit of each iteration in a logarithmic scale, with axes around the box.
/// Each stage has its own line, which shows its frequency where there is room.
void draw_misfits(const Drawing& drawing, const PixelBox& box,
                  const std::vector<InversionStep>& history);

}  // namespace lytikos::io
