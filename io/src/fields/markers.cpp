#include "io/src/fields/markers.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

namespace lytikos::io {
namespace {

constexpr Colour free_surface_colour{190, 30, 160};
constexpr int free_surface_width = 4;

/// A polygon whose corners lie by turns at two distances from its centre.
struct MarkerShape {
  int corners;
  std::array<double, 2> radii;
  /// The angle of the first corner, in turns from the top.
  double start;
  Colour colour;
  bool has_border = true;

  void draw(const Drawing& drawing, double x, double y) const {
    for (int corner = 0; corner < corners; ++corner) {
      const double angle = 6.283185307179586 * (start + 1.0 * corner / corners),
                   radius = radii[corner % 2];
      cairo_line_to(drawing.cairo(), x + radius * std::sin(angle), y - radius * std::cos(angle));
    }
    cairo_close_path(drawing.cairo());
    drawing.use(colour);
    cairo_fill_preserve(drawing.cairo());
    drawing.use(has_border ? Drawing::ink : colour);
    cairo_set_line_width(drawing.cairo(), 1);
    cairo_stroke(drawing.cairo());
  }
};

constexpr MarkerShape source_star{10, {10, 4.4}, 0, {255, 214, 0}};
constexpr MarkerShape source_dot{8, {1.6, 1.6}, 0, {0, 200, 230}, /*has_border=*/false};
constexpr MarkerShape receiver_triangle{3, {5.5, 5.5}, 0.5, {255, 255, 255}};

/// Returns whether any of the points lies in the slice.
bool mark_points(const Drawing& drawing, const PixelBox& box, const Slice& slice,
                 const std::vector<Point>& points, const MarkerShape& shape) {
  const int apart = static_cast<int>(1.8 * shape.radii[0]);
  std::vector<bool> taken(box.width * box.height);
  bool any = false;
  for (const Point& point : points) {
    if (std::abs(point[slice.normal] - slice.position) > slice.reach) continue;
    const auto pixel = [&](const SliceAxis& axis, int pixels) {
      const double share = axis.length > 0 ? (point[axis.axis] - axis.origin) / axis.length : 0.5;
      return static_cast<int>(std::lround(std::clamp(share, 0.0, 1.0) * (pixels - 1)));
    };
    const int x = pixel(slice.across, box.width), y = pixel(slice.down, box.height);
    if (taken[y * box.width + x]) continue;
    for (int row = std::max(y - apart, 0); row <= std::min(y + apart, box.height - 1); ++row) {
      for (int at = std::max(x - apart, 0); at <= std::min(x + apart, box.width - 1); ++at)
        taken[row * box.width + at] = true;
    }
    shape.draw(drawing, box.left + x + 0.5, box.top + y + 0.5);
    any = true;
  }
  return any;
}

}  // namespace

void Markers::draw(const Drawing& drawing, const PixelBox& box, const Slice& slice,
                   SliceContent content) {
  const auto surface = [&](int x, int y, int to_x, int to_y) {
    drawing.line(x, y, to_x, to_y, free_surface_width, free_surface_colour);
    has_free_surface_ = true;
  };
  for (const int end : {0, 1}) {
    const int x = end == 0 ? box.left - 1 : box.right() + 1;
    const int y = end == 0 ? box.top - 1 : box.bottom() + 1;
    if (slice.across.free_surface[end]) surface(x, box.top - 1, x, box.bottom() + 1);
    if (slice.down.free_surface[end]) surface(box.left - 1, y, box.right() + 1, y);
  }
  if (content == SliceContent::model)
    has_receiver_ |= mark_points(drawing, box, slice, receivers_, receiver_triangle);
  has_source_ |=
      mark_points(drawing, box, slice, sources_, is_extended_ ? source_dot : source_star);
}

void Markers::draw_legend(const Drawing& drawing, int left, int y) const {
  const auto name = [&](const std::string& text) {
    drawing.text(left + 26, y, {0, 0.5}, text);
    left += 54 + drawing.width_of(text);
  };
  if (has_source_) {
    if (is_extended_) drawing.line(left, y, left + 20, y, 4, source_dot.colour);
    else source_star.draw(drawing, left + 10, y);
    name("source");
  }
  if (has_receiver_) {
    receiver_triangle.draw(drawing, left + 14, y);
    name("receiver");
  }
  if (has_free_surface_) {
    drawing.line(left, y, left + 20, y, free_surface_width, free_surface_colour);
    name("free surface");
  }
}

}  // namespace lytikos::io
