// The ticks, labels and titles around a box of a picture.
#pragma once

#include <string>

#include "io/src/fields/drawing.hpp"
#include "io/src/fields/ticks.hpp"

namespace lytikos::io {

enum class BoxSide { left, right };

/// Returns ticks whose labels fit side by side, and lie at least `finest` apart.
Ticks horizontal_ticks(const Drawing& drawing, double first, double last, int pixels,
                       double finest = 0);

/// Returns ticks whose labels fit above each other.
Ticks vertical_ticks(double first, double last, int pixels);

/// The pixels that draw_bottom_axis takes below its box.
constexpr int bottom_axis_height = 46;

/// Returns the pixels that draw_side_axis takes beside its box.
int side_axis_width(const Drawing& drawing, const Ticks& ticks);

void draw_bottom_axis(const Drawing& drawing, const PixelBox& box, const Ticks& ticks,
                      const std::string& title);

/// The shares of the ticks count from the top of the box.
void draw_side_axis(const Drawing& drawing, const PixelBox& box, BoxSide side, const Ticks& ticks,
                    const std::string& title);

}  // namespace lytikos::io
