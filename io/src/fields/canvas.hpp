#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace lytikos::io {

constexpr bool has_png = LYTIKOS_HAS_PNG;

using Colour = std::array<std::uint8_t, 3>;

/// Pixels from the top left corner. What falls outside is dropped.
class Canvas {
 public:
  static constexpr int letter_width = 12, letter_height = 14;
  static constexpr Colour ink{40, 40, 40};

  Canvas(int width, int height) : width_(width), height_(height), pixels_(width * height, paper) {}

  int width() const { return width_; }
  int height() const { return height_; }

  void set(int x, int y, Colour colour);
  /// A line around a rectangle.
  void frame(int x, int y, int width, int height);
  /// Two pixels wide.
  void line(int x, int y, int to_x, int to_y, Colour colour);
  /// Numbers, and the few letters that label a plot. `anchor` is the share of the text left of x.
  void text(int x, int y, double anchor, const std::string& letters);

  /// The bytes of the file. It exists only with has_png.
  std::string png() const;

 private:
  static constexpr Colour paper{255, 255, 255};

  int width_, height_;
  std::vector<Colour> pixels_;
};

}  // namespace lytikos::io
