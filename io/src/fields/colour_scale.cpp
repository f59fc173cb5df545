#include "io/src/fields/colour_scale.hpp"

#include <algorithm>
#include <cmath>

#include "io/src/fields/axes.hpp"

namespace lytikos::io {

Colour ColourScale::operator()(double value) const {
  const double share = (value - least) / (most - least);
  const double at = std::isnan(share) ? 2 : 4 * std::clamp(share, 0.0, 1.0);
  const int stop = std::min(static_cast<int>(at), 3);
  Colour colour{};
  for (int c = 0; c < 3; ++c)
    colour[c] = stops[stop][c] + (at - stop) * (stops[stop + 1][c] - stops[stop][c]);
  return colour;
}

int ColourScale::draw_bar(const Drawing& drawing, int left, int top, int height) const {
  const PixelBox bar{left, top, 16, height};
  for (int y = 0; y < height; ++y) {
    drawing.line(bar.left, top + y + 0.5, bar.right(), top + y + 0.5, 1,
                 (*this)(most - (most - least) * y / (height - 1)));
  }
  drawing.frame(bar);
  Ticks ticks = vertical_ticks(least, most, height);
  for (Tick& tick : ticks.marks) tick.share = 1 - tick.share;
  draw_side_axis(drawing, bar, BoxSide::right, ticks, name);
  return bar.width + side_axis_width(drawing, ticks);
}

ColourScale field_scale(const std::vector<Slice>& slices, const std::string& name) {
  std::vector<double> sizes;
  for (const Slice& slice : slices) {
    for (const double value : slice.field) {
      if (value != 0 && std::isfinite(value)) sizes.push_back(std::abs(value));
    }
  }
  if (sizes.empty()) sizes = {1};
  const auto limit = sizes.begin() + sizes.size() * 97 / 100;
  std::nth_element(sizes.begin(), limit, sizes.end());
  return {name,
          -*limit,
          *limit,
          {{{16, 52, 112}, {84, 150, 204}, {250, 250, 248}, {226, 118, 84}, {122, 12, 32}}}};
}

ColourScale decibel_scale() {
  return {"modulus in dB",
          -60,
          0,
          {{{8, 6, 20}, {88, 22, 108}, {186, 56, 84}, {246, 142, 24}, {252, 250, 180}}}};
}

ColourScale modulus_scale(const std::vector<Slice>& slices) {
  ColourScale scale{"modulus", 0, 0, decibel_scale().stops};
  for (const Slice& slice : slices) {
    for (const double value : slice.field)
      scale.most = std::isfinite(value) ? std::max(scale.most, value) : scale.most;
  }
  if (scale.most == 0) scale.most = 1;
  return scale;
}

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

}  // namespace lytikos::io
