#include "io/src/fields/axes.hpp"

#include <algorithm>
#include <cmath>

namespace lytikos::io {
namespace {

constexpr int tick_length = 5, label_distance = 9;

std::string with_factor(const std::string& title, const Ticks& ticks) {
  return ticks.factor.empty() ? title : title + " (" + ticks.factor + ")";
}

/// Returns the middle of the tick's pixel, so that its line is sharp.
double pixel_of_tick(const Tick& tick, int start, int pixels) {
  return start + std::round(tick.share * (pixels - 1)) + 0.5;
}

}  // namespace

Ticks horizontal_ticks(const Drawing& drawing, double first, double last, int pixels,
                       double finest) {
  const auto room_for = [&](const std::string& label) {
    return std::max(drawing.width_of(label) + 20, pixels / 10);
  };
  return round_ticks(first, last, pixels, room_for, finest);
}

Ticks vertical_ticks(double first, double last, int pixels) {
  return round_ticks(first, last, pixels,
                     [&](const std::string&) { return std::max(26, pixels / 9); });
}

int side_axis_width(const Drawing& drawing, const Ticks& ticks) {
  int widest = 0;
  for (const Tick& tick : ticks.marks) widest = std::max(widest, drawing.width_of(tick.label));
  return label_distance + widest + 12 + Drawing::font_size;
}

void draw_bottom_axis(const Drawing& drawing, const PixelBox& box, const Ticks& ticks,
                      const std::string& title) {
  for (const Tick& tick : ticks.marks) {
    const double x = pixel_of_tick(tick, box.left, box.width);
    drawing.line(x, box.bottom(), x, box.bottom() + tick_length + 1);
    drawing.text(x, box.bottom() + label_distance + 3, {0.5, 0}, tick.label);
  }
  drawing.text(box.left + box.width / 2.0, box.bottom() + bottom_axis_height - 2, {0.5, 1},
               with_factor(title, ticks));
}

void draw_side_axis(const Drawing& drawing, const PixelBox& box, BoxSide side, const Ticks& ticks,
                    const std::string& title) {
  const bool on_left = side == BoxSide::left;
  const int edge = on_left ? box.left : box.right(), outward = on_left ? -1 : 1;
  for (const Tick& tick : ticks.marks) {
    const double y = pixel_of_tick(tick, box.top, box.height);
    drawing.line(edge, y, edge + outward * (tick_length + 1), y);
    drawing.text(edge + outward * label_distance, y, {on_left ? 1.0 : 0.0, 0.5}, tick.label);
  }
  drawing.text(edge + outward * (side_axis_width(drawing, ticks) - Drawing::font_size / 2.0),
               box.top + box.height / 2.0, {0.5, 0.5}, with_factor(title, ticks),
               Drawing::TextStyle::upward);
}

}  // namespace lytikos::io
