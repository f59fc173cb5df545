#pragma once

#include <array>
#include <memory>
#include <string>

#include <cairo.h>

namespace lytikos::io {

/// Red, green and blue, each from 0 to 255.
using Colour = std::array<double, 3>;

/// A rectangle, in pixels. The y axis points down.
struct PixelBox {
  int left, top, width, height;

  int right() const { return left + width; }
  int bottom() const { return top + height; }
};

using CairoSurface = std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)>;

/// A Cairo drawing without edges. The file shows whatever was drawn, within a white margin.
class Drawing {
 public:
  static constexpr Colour ink{40, 40, 40};
  static constexpr int font_size = 14;

  enum class TextStyle { plain, heading, upward };
  /// The point of a text that goes to the given position, in shares of its width and its height.
  struct Anchor {
    double across, down;
  };

  Drawing();

  cairo_t* cairo() const { return cairo_.get(); }
  void use(const Colour& colour) const;
  void line(double x, double y, double to_x, double to_y, double width = 1,
            const Colour& colour = ink) const;
  /// Draws a line just outside the box.
  void frame(const PixelBox& box) const;
  /// Writes UTF-8 text as it is. No character has a special meaning.
  void text(double x, double y, Anchor anchor, const std::string& letters,
            TextStyle style = TextStyle::plain) const;
  int width_of(const std::string& letters) const;

  /// Returns the bytes of a PNG file. It throws Error if any call to Cairo has failed.
  std::string png() const;

 private:
  CairoSurface record_;
  std::unique_ptr<cairo_t, void (*)(cairo_t*)> cairo_;
};

}  // namespace lytikos::io
