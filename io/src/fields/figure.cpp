#include "io/src/fields/figure.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace lytikos::io {
namespace {

constexpr int left_margin = 130, top_margin = 40, bottom_margin = 56, bar_room = 190;

std::string label_for(double value, int digits = 8) {
  std::ostringstream text;
  text.precision(digits);
  text << value;
  return text.str();
}

struct ColourScale {
  std::string name;
  double least, most;
  std::array<Colour, 5> stops;

  Colour at_share(double share) const {
    const double at = std::isnan(share) ? 2 : 4 * std::clamp(share, 0.0, 1.0);
    const int stop = std::min(static_cast<int>(at), 3);
    Colour colour{};
    for (int c = 0; c < 3; ++c) {
      colour[c] = std::lround(stops[stop][c] + (at - stop) * (stops[stop + 1][c] - stops[stop][c]));
    }
    return colour;
  }
  Colour operator()(double value) const { return at_share((value - least) / (most - least)); }

  void draw_bar(Canvas& canvas, int left, int top, int height) const {
    constexpr int width = 20;
    for (int y = 0; y < height; ++y) {
      const Colour colour = (*this)(most - (most - least) * y / (height - 1));
      for (int x = 0; x < width; ++x) canvas.set(left + x, top + y, colour);
    }
    canvas.frame(left, top, width, height);
    canvas.text(left, top - 24, 0, name);
    for (const int tick : {0, 1, 2}) {
      canvas.text(left + width + 8, top + tick * (height - Canvas::letter_height) / 2, 0,
                  label_for((tick * least + (2 - tick) * most) / 2, 4));
    }
  }
};

/// From blue through white to red. The peak at a source would leave the rest white, so the largest
/// 3% saturate.
ColourScale field_scale(const std::vector<Slice>& slices) {
  std::vector<double> sizes;
  for (const Slice& slice : slices) {
    for (const double value : slice.field) {
      if (value != 0 && std::isfinite(value)) sizes.push_back(std::abs(value));
    }
  }
  if (sizes.empty()) sizes = {1};
  const auto limit = sizes.begin() + sizes.size() * 97 / 100;
  std::nth_element(sizes.begin(), limit, sizes.end());
  return {"Re u",
          -*limit,
          *limit,
          {{{16, 52, 112}, {84, 150, 204}, {250, 250, 248}, {226, 118, 84}, {122, 12, 32}}}};
}

/// From sand through green to slate.
ColourScale model_scale(const std::vector<Slice>& slices, const std::string& name) {
  ColourScale scale{
      name,
      HUGE_VAL,
      0,
      {{{246, 238, 190}, {176, 210, 140}, {92, 170, 140}, {56, 116, 134}, {52, 60, 100}}}};
  for (const Slice& slice : slices) {
    const auto [least, most] = std::minmax_element(slice.model.begin(), slice.model.end());
    scale.least = std::min(scale.least, *least);
    scale.most = std::max(scale.most, *most);
  }
  return scale;
}

/// Round numbers along an axis, at least `gap` of its `pixels` apart, with their pixels.
std::vector<std::pair<int, std::string>> ticks_along(const SliceAxis& axis, int pixels, int gap) {
  if (axis.length == 0) return {{pixels / 2, label_for(axis.origin)}};
  const double least = axis.length * gap / pixels,
               power = std::pow(10, std::floor(std::log10(least)));
  const double step = power * (least > 5 * power ? 10 : least > 2 * power ? 5 : 2);
  std::vector<std::pair<int, std::string>> ticks;
  const double first = std::ceil(axis.origin / step - 1e-9);
  for (int tick = 0; tick <= pixels / gap; ++tick) {
    const double value = (first + tick) * step + 0.0, share = (value - axis.origin) / axis.length;
    if (share < 1 + 1e-9) ticks.emplace_back(std::lround(share * (pixels - 1)), label_for(value));
  }
  return ticks;
}

struct Panel {
  const Slice& slice;
  int left, top, width, height;

  double column_at(int x) const {
    return std::min(x, width - 1) * (slice.across.nodes - 1.0) / (width - 1);
  }
  double row_at(int y) const {
    return std::min(y, height - 1) * (slice.down.nodes - 1.0) / (height - 1);
  }

  double field_at(int x, int y) const {
    const double column = column_at(x), row = row_at(y);
    const auto in_row = [&](double whole_row) {
      const double* values = &slice.field[std::llround(whole_row) * slice.across.nodes];
      const double before = values[static_cast<Index>(column)];
      return before + std::fmod(column, 1) * (values[std::llround(std::ceil(column))] - before);
    };
    const double above = in_row(std::floor(row));
    return above + std::fmod(row, 1) * (in_row(std::ceil(row)) - above);
  }

  double model_at(int x, int y) const {
    return slice.model[std::llround(row_at(y)) * slice.across.nodes + std::llround(column_at(x))];
  }

  /// It is darker on the model's interfaces.
  Colour field_colour(int x, int y, const ColourScale& scale) const {
    const auto jumps = [here = model_at(x, y)](double next) {
      return std::abs(next - here) > 0.04 * here;
    };
    Colour colour = scale(field_at(x, y));
    if (jumps(model_at(x + 1, y)) || jumps(model_at(x, y + 1))) {
      for (auto& channel : colour) channel /= 2;
    }
    return colour;
  }

  void paint(Canvas& canvas, const ColourScale& scale, bool of_field) const {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x)
        canvas.set(left + x, top + y, of_field ? field_colour(x, y, scale) : scale(model_at(x, y)));
    }
  }

  void draw_axes(Canvas& canvas, bool titled) const {
    canvas.frame(left, top, width, height);
    const auto name = [](int axis) { return std::string(1, "xyz"[axis]); };
    if (titled)
      canvas.text(left + width / 2, top - 24, 0.5,
                  name(slice.normal) + " = " + label_for(slice.position));
    canvas.text(left + width / 2, top + height + 32, 0.5, name(slice.across.axis));
    canvas.text(left - 10, top - 28, 1, name(slice.down.axis));
    for (const auto& [x, label] : ticks_along(slice.across, width, std::min(110, width / 2))) {
      for (int y = 0; y < 6; ++y) canvas.set(left + x, top + height + y, Canvas::ink);
      canvas.text(left + x, top + height + 10, 0.5, label);
    }
    for (const auto& [y, label] : ticks_along(slice.down, height, 40)) {
      for (int x = 1; x <= 6; ++x) canvas.set(left - x, top + y, Canvas::ink);
      canvas.text(left - 10, top + y - Canvas::letter_height / 2, 1, label);
    }
  }

  /// A yellow diamond, where the point falls on this plane.
  void mark(Canvas& canvas, const Point& point) const {
    constexpr int radius = 7;
    const auto pixel = [&](const SliceAxis& along, int pixels) {
      return static_cast<int>(
          std::lround((along.length > 0 ? (point[along.axis] - along.origin) / along.length : 0.5) *
                      (pixels - 1)));
    };
    for (int y = -radius; y <= radius; ++y) {
      for (int x = std::abs(y) - radius; x <= radius - std::abs(y); ++x) {
        const bool on_rim = std::abs(x) + std::abs(y) > radius - 2;
        canvas.set(left + pixel(slice.across, width) + x, top + pixel(slice.down, height) + y,
                   on_rim ? Canvas::ink : Colour{255, 214, 0});
      }
    }
  }
};

struct FigureHalf {
  const std::vector<Slice>& slices;
  ColourScale scale;
  bool of_field;
};

/// All slices are to one scale, but for sides that would be too thin to see.
Canvas draw_halves(const std::array<FigureHalf, 2>& halves, const std::vector<Point>& sources,
                   int room_below) {
  const std::vector<Slice>& slices = halves[0].slices;
  double longest = 1e-300;
  for (const Slice& slice : slices)
    longest = std::max({longest, slice.across.length, slice.down.length});
  const auto pixels = [&](const SliceAxis& axis) {
    return std::max(120,
                    static_cast<int>(axis.length / longest * (slices.size() == 1 ? 800 : 400)));
  };
  int width = bar_room, tallest = 0;
  for (const Slice& slice : slices) {
    width += left_margin + pixels(slice.across);
    tallest = std::max(tallest, pixels(slice.down));
  }
  const int height = top_margin + tallest + bottom_margin;
  const bool side_by_side = width < 1.5 * height;
  Canvas canvas(side_by_side ? 2 * width : width,
                (side_by_side ? height : 2 * height) + room_below);
  for (const int second : {0, 1}) {
    const FigureHalf& half = halves[second];
    const int top = top_margin + (side_by_side ? 0 : second * height);
    int left = side_by_side ? second * width : 0;
    for (const Slice& slice : half.slices) {
      const Panel panel{slice, left + left_margin, top, pixels(slice.across), pixels(slice.down)};
      panel.paint(canvas, half.scale, half.of_field);
      panel.draw_axes(canvas, slices.size() > 1);
      for (const Point& source : sources) panel.mark(canvas, source);
      left += left_margin + panel.width;
    }
    half.scale.draw_bar(canvas, left + 36, top, tallest);
  }
  return canvas;
}

}  // namespace

Canvas draw_figure(const std::vector<Slice>& slices, const std::vector<Point>& sources,
                   const std::string& model_name) {
  return draw_halves(
      {{{slices, model_scale(slices, model_name), false}, {slices, field_scale(slices), true}}},
      sources, 0);
}

Canvas draw_comparison(const std::vector<Slice>& start, const std::vector<Slice>& now,
                       const std::vector<Point>& sources, const std::string& model_name,
                       const std::vector<InversionStep>& history) {
  constexpr int curve_height = 200;
  std::vector<Slice> both = start;
  both.insert(both.end(), now.begin(), now.end());
  Canvas canvas = draw_halves({{{start, model_scale(both, model_name + " at start"), false},
                                {now, model_scale(both, model_name), false}}},
                              sources, top_margin + curve_height + bottom_margin);
  draw_misfits(canvas, left_margin, canvas.height() - bottom_margin - curve_height,
               canvas.width() - left_margin - bar_room, curve_height, history);
  return canvas;
}

}  // namespace lytikos::io
