#include <algorithm>
#include <cmath>
#include <sstream>

#include <lytikos/io/plot.hpp>

#include "io/src/disk_file.hpp"
#include "io/src/fields/canvas.hpp"

namespace lytikos::io {
namespace {

struct Slice {
  /// The axes that run rightward and downward, and the one that is fixed, at `position`.
  int across, down, normal;
  double position;
  Index columns, rows;
  double width, height;
  /// By rows. A speed of zero is unknown.
  std::vector<double> values = {}, speeds = {};
};

constexpr int left_margin = 96, top_margin = 40, bottom_margin = 40, bar_room = 190;

std::string label_for(double value, int digits = 4) {
  std::ostringstream text;
  text.precision(digits);
  text << value;
  return text.str();
}

/// From blue at −1 through white to red at 1.
Colour colour_for(double value) {
  constexpr std::array<Colour, 5> stops{
      {{16, 52, 112}, {84, 150, 204}, {250, 250, 248}, {226, 118, 84}, {122, 12, 32}}};
  const double at = std::isnan(value) ? 2 : 2 * (std::clamp(value, -1.0, 1.0) + 1);
  const int stop = std::min(static_cast<int>(at), 3);
  Colour colour{};
  for (int c = 0; c < 3; ++c) {
    colour[c] = std::lround(stops[stop][c] + (at - stop) * (stops[stop + 1][c] - stops[stop][c]));
  }
  return colour;
}

/// The peak at a source would leave the rest white, so the largest 3% saturate.
double colour_limit(const std::vector<Slice>& slices) {
  std::vector<double> sizes;
  for (const Slice& slice : slices) {
    for (const double value : slice.values) {
      if (value != 0 && std::isfinite(value)) sizes.push_back(std::abs(value));
    }
  }
  if (sizes.empty()) return 1;
  const auto limit = sizes.begin() + sizes.size() * 97 / 100;
  std::nth_element(sizes.begin(), limit, sizes.end());
  return *limit;
}

struct SliceView {
  const Slice& slice;
  int width, height;

  double column_at(int x) const {
    return std::min(x, width - 1) * (slice.columns - 1.0) / (width - 1);
  }
  double row_at(int y) const { return std::min(y, height - 1) * (slice.rows - 1.0) / (height - 1); }

  double value_at(int x, int y) const {
    const double column = column_at(x), row = row_at(y);
    const auto in_row = [&](double whole_row) {
      const double* values = &slice.values[std::llround(whole_row) * slice.columns];
      const double before = values[static_cast<Index>(column)];
      return before + std::fmod(column, 1) * (values[std::llround(std::ceil(column))] - before);
    };
    const double above = in_row(std::floor(row));
    return above + std::fmod(row, 1) * (in_row(std::ceil(row)) - above);
  }

  bool has_interface_at(int x, int y) const {
    const auto speed = [&](int at_x, int at_y) {
      return slice
          .speeds[std::llround(row_at(at_y)) * slice.columns + std::llround(column_at(at_x))];
    };
    const auto jumps = [here = speed(x, y)](double next) {
      return here * next > 0 && std::abs(next - here) > 0.04 * here;
    };
    return jumps(speed(x + 1, y)) || jumps(speed(x, y + 1));
  }

  void draw(Canvas& canvas, int left, double limit, bool titled) const {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        Colour colour = colour_for(value_at(x, y) / limit);
        if (has_interface_at(x, y)) {
          for (auto& channel : colour) channel /= 2;
        }
        canvas.set(left + x, top_margin + y, colour);
      }
    }
    canvas.frame(left, top_margin, width, height);
    const auto name = [](int axis) { return std::string(1, "xyz"[axis]); };
    const int below = top_margin + height + 8, beside = left - 6;
    if (titled) {
      canvas.text(left + width / 2, top_margin - 24, 0.5,
                  name(slice.normal) + " = " + label_for(slice.position));
    }
    canvas.text(left, below, 0, "0");
    canvas.text(left + width / 2, below, 0.5, name(slice.across));
    canvas.text(left + width, below, 1, label_for(slice.width));
    canvas.text(beside, top_margin, 1, "0");
    canvas.text(beside, top_margin + (height - Canvas::letter_height) / 2, 1, name(slice.down));
    canvas.text(beside, top_margin + height - Canvas::letter_height, 1, label_for(slice.height));
  }
};

void draw_colour_bar(Canvas& canvas, int left, int height, double limit) {
  constexpr int width = 20;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      canvas.set(left + x, top_margin + y, colour_for(1 - 2.0 * y / (height - 1)));
    }
  }
  canvas.frame(left, top_margin, width, height);
  canvas.text(left, top_margin - 24, 0, "Re u");
  for (const int tick : {0, 1, 2}) {
    canvas.text(left + width + 8, top_margin + tick * (height - Canvas::letter_height) / 2, 0,
                label_for((1 - tick) * limit, 3));
  }
}

/// Side by side and to one scale, but for sides that would be too thin to see.
Canvas draw_slices(const std::vector<Slice>& slices) {
  double longest = 1e-300;
  for (const Slice& slice : slices) longest = std::max({longest, slice.width, slice.height});
  const auto pixels = [&](double length) {
    return std::max(120, static_cast<int>(length / longest * (slices.size() == 1 ? 900 : 400)));
  };
  int width = 0, height = 0;
  for (const Slice& slice : slices) {
    width += left_margin + pixels(slice.width);
    height = std::max(height, pixels(slice.height));
  }
  Canvas canvas(width + bar_room, top_margin + height + bottom_margin);
  const double limit = colour_limit(slices);
  int left = 0;
  for (const Slice& slice : slices) {
    const SliceView panel{slice, pixels(slice.width), pixels(slice.height)};
    panel.draw(canvas, left + left_margin, limit, slices.size() > 1);
    left += left_margin + panel.width;
  }
  draw_colour_bar(canvas, left + 36, height, limit);
  return canvas;
}

}  // namespace

bool can_plot() { return has_png; }

std::string plot_field(const Communicator& comm, const Medium& medium, Range known,
                       const FieldSlab& field, const Point& through) {
  require(has_png, "this build has no libpng");
  medium.check_inside("the point to plot through", through);
  std::vector<Slice> slices;
  const Extents& n = medium.nodes;
  const Point& h = medium.spacing;
  for (const auto& [across, down, normal] : {std::array{0, 2, 1}, {1, 2, 0}, {0, 1, 2}}) {
    if (medium.planar && normal != 1) continue;
    Extents node{};
    node[normal] = std::llround(through[normal] / h[normal]);
    Slice slice{across,
                down,
                normal,
                node[normal] * h[normal],
                n[across],
                n[down],
                (n[across] - 1) * h[across],
                (n[down] - 1) * h[down]};
    slice.values = slice.speeds = std::vector<double>(slice.rows * slice.columns);
    for (Index at = 0; at < slice.rows * slice.columns; ++at) {
      node[across] = at % slice.columns;
      node[down] = at / slice.columns;
      const auto [i, j, k] = node;
      if (!field.planes.contains(i)) continue;
      slice.values[at] = field[((i - field.planes.begin) * n[1] + j) * n[2] + k].real();
      if (known.contains(i)) slice.speeds[at] = medium.speed(i, j, k).real();
    }
    comm.sum(slice.values.data(), slice.values.size());
    comm.sum(slice.speeds.data(), slice.speeds.size());
    if (comm.rank() == 0) slices.push_back(std::move(slice));
  }
  std::string png;
  on_first_rank(comm, [&] {
    [[maybe_unused]] const Canvas canvas = draw_slices(slices);
    if constexpr (has_png) png = canvas.png();
  });
  return png;
}

}  // namespace lytikos::io
