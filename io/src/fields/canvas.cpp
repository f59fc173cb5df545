#include "io/src/fields/canvas.hpp"

#include <algorithm>
#include <map>

namespace lytikos::io {
namespace {

/// Seven rows of five dots, from the top; the highest bit is the leftmost.
const std::map<char, std::array<int, 7>> glyphs{
    {'0', {14, 17, 17, 17, 17, 17, 14}}, {'1', {4, 12, 4, 4, 4, 4, 14}},
    {'2', {14, 17, 1, 2, 4, 8, 31}},     {'3', {30, 1, 1, 14, 1, 1, 30}},
    {'4', {2, 6, 10, 18, 31, 2, 2}},     {'5', {31, 16, 30, 1, 1, 17, 14}},
    {'6', {6, 8, 16, 30, 17, 17, 14}},   {'7', {31, 1, 2, 4, 8, 8, 8}},
    {'8', {14, 17, 17, 14, 17, 17, 14}}, {'9', {14, 17, 17, 15, 1, 2, 12}},
    {'.', {0, 0, 0, 0, 0, 0, 4}},        {'-', {0, 0, 0, 31, 0, 0, 0}},
    {'+', {0, 4, 4, 31, 4, 4, 0}},       {'=', {0, 0, 31, 0, 31, 0, 0}},
    {'R', {30, 17, 17, 30, 20, 18, 17}}, {'e', {0, 0, 14, 17, 31, 16, 14}},
    {'c', {0, 0, 14, 17, 16, 17, 14}},   {'n', {0, 0, 22, 25, 17, 17, 17}},
    {'u', {0, 0, 17, 17, 17, 19, 13}},   {'x', {0, 0, 17, 10, 4, 10, 17}},
    {'y', {0, 0, 17, 17, 15, 1, 14}},    {'z', {0, 0, 31, 2, 4, 8, 31}},
    {'a', {0, 0, 14, 1, 15, 17, 15}},    {'f', {6, 8, 28, 8, 8, 8, 8}},
    {'i', {4, 0, 12, 4, 4, 4, 14}},      {'m', {0, 0, 26, 21, 21, 21, 21}},
    {'o', {0, 0, 14, 17, 17, 17, 14}},   {'r', {0, 0, 22, 25, 16, 16, 16}},
    {'s', {0, 0, 15, 16, 14, 1, 30}},    {'t', {8, 8, 28, 8, 8, 9, 6}}};

}  // namespace

void Canvas::set(int x, int y, Colour colour) {
  if (x >= 0 && x < width_ && y >= 0 && y < height_) pixels_[y * width_ + x] = colour;
}

void Canvas::frame(int x, int y, int width, int height) {
  for (int across = -1; across <= width; ++across) {
    for (const int down : {-1, height}) set(x + across, y + down, ink);
  }
  for (int down = 0; down < height; ++down) {
    for (const int across : {-1, width}) set(x + across, y + down, ink);
  }
}

void Canvas::line(int x, int y, int to_x, int to_y, Colour colour) {
  const int steps = std::max({1, std::abs(to_x - x), std::abs(to_y - y)});
  for (int step = 0; step <= steps; ++step) {
    for (int dot = 0; dot < 4; ++dot)
      set(x + (to_x - x) * step / steps + dot % 2, y + (to_y - y) * step / steps + dot / 2, colour);
  }
}

void Canvas::text(int x, int y, double anchor, const std::string& letters) {
  x -= static_cast<int>(anchor * letter_width * letters.size());
  for (const char letter : letters) {
    const auto glyph = glyphs.find(letter);
    for (int down = 0; down < letter_height && glyph != glyphs.end(); ++down) {
      for (int across = 0; across < 10; ++across) {
        if (glyph->second[down / 2] & (16 >> across / 2)) set(x + across, y + down, ink);
      }
    }
    x += letter_width;
  }
}

}  // namespace lytikos::io
