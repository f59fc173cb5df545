#include "io/src/fields/figure.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "io/src/fields/axes.hpp"
#include "io/src/fields/markers.hpp"
#include "io/src/fields/misfit_curve.hpp"
#include "io/src/fields/slice_image.hpp"

namespace lytikos::io {
namespace {

constexpr int heading_height = 28, caption_height = 22, figure_gap = 30;

/// Sizes all slices to one scale, but for sides that would be too thin to read.
class SliceSizes {
 public:
  explicit SliceSizes(const std::vector<Slice>& slices) {
    for (const Slice& slice : slices)
      longest_ = std::max({longest_, slice.across.length, slice.down.length});
    if (slices.size() > 1) return;
    // A lone slice gets at most the area of a square of 520 pixels.
    const double aspect = std::min(slices[0].across.length, slices[0].down.length) / longest_;
    full_ = std::min(800.0, 520 / std::sqrt(std::max(aspect, 0.01)));
  }

  int pixels(const SliceAxis& axis) const {
    return std::max(150, static_cast<int>(to_scale(axis)));
  }
  double stretch(const SliceAxis& axis) const {
    return axis.length > 0 ? pixels(axis) / to_scale(axis) : 1;
  }

 private:
  double to_scale(const SliceAxis& axis) const { return axis.length / longest_ * full_; }

  /// The longest side has `full_` pixels.
  double full_ = 400, longest_ = 1e-300;
};

std::string axis_name(int axis) { return std::string(1, "xyz"[axis]); }

/// Returns the axis' name, and says so if the axis is not to scale.
std::string axis_title(const SliceAxis& axis, const SliceSizes& sizes) {
  const double stretch = sizes.stretch(axis);
  if (stretch < 1.05) return axis_name(axis.axis);
  const double rounded = stretch < 10 ? std::round(10 * stretch) / 10 : std::round(stretch);
  return axis_name(axis.axis) + ", stretched " + number_label(rounded) + "×";
}

/// Returns the position of the plane, to about a hundredth of the spacing.
std::string caption_of(const Slice& slice) {
  const double unit = std::pow(10, std::floor(std::log10(slice.reach)) - 2);
  return axis_name(slice.normal) + " = " + number_label(unit * std::round(slice.position / unit));
}

struct SliceRow {
  std::string heading;
  const std::vector<Slice>& slices;
  SliceContent content;
  ColourScale scale;
};

/// Where a part of the figure lies.
struct FigurePart {
  /// The box around all of it.
  PixelBox whole;
  /// The left edge of its first slice and the right edge of its last.
  int left, right;
};

/// Draws slices side by side from a top left corner, with their axes and a colour bar.
FigurePart draw_row(const Drawing& drawing, const SliceRow& row, Markers& markers, int left,
                    int top) {
  const SliceSizes sizes(row.slices);
  const bool has_captions = row.slices.size() > 1;
  const int slices_top = top + heading_height + (has_captions ? caption_height : 0);
  std::vector<PixelBox> boxes;
  int tallest = 0;
  for (const Slice& slice : row.slices) {
    const SliceAxis &across = slice.across, &down = slice.down;
    const Ticks ticks = vertical_ticks(down.origin, down.origin + down.length, sizes.pixels(down));
    const int start = boxes.empty() ? left : boxes.back().right() + figure_gap;
    const PixelBox box{start + side_axis_width(drawing, ticks), slices_top, sizes.pixels(across),
                       sizes.pixels(down)};
    paint_slice(drawing, box, slice, row.content, row.scale);
    drawing.frame(box);
    draw_side_axis(drawing, box, BoxSide::left, ticks, axis_title(down, sizes));
    draw_bottom_axis(
        drawing, box,
        horizontal_ticks(drawing, across.origin, across.origin + across.length, box.width),
        axis_title(across, sizes));
    if (has_captions) {
      drawing.text(box.left + box.width / 2.0, box.top - 13, {0.5, 1}, caption_of(slice));
    }
    markers.draw(drawing, box, slice, row.content);
    boxes.push_back(box);
    tallest = std::max(tallest, box.height);
  }
  drawing.text(boxes.front().left, top, {0, 0}, row.heading, Drawing::TextStyle::heading);
  const int bar = boxes.back().right() + 22;
  const int right = bar + row.scale.draw_bar(drawing, bar, slices_top, tallest);
  return {{left, top, right - left, slices_top + tallest + bottom_axis_height - top},
          boxes.front().left,
          boxes.back().right()};
}

/// Draws two rows beside each other if they are narrow, and otherwise above each other. The legend
/// goes beneath them.
FigurePart draw_rows(const Drawing& drawing, const std::array<SliceRow, 2>& rows,
                     const FigureLabels& labels) {
  Markers markers(labels.sources, labels.receivers, labels.is_extended);
  const FigurePart first = draw_row(drawing, rows[0], markers, 0, 0);
  const FigurePart second =
      first.whole.width < 1.6 * first.whole.height
          ? draw_row(drawing, rows[1], markers, first.whole.right() + figure_gap, 0)
          : draw_row(drawing, rows[1], markers, 0, first.whole.bottom() + figure_gap / 2);
  const int legend = second.whole.bottom() + 20;
  markers.draw_legend(drawing, first.left, legend);
  return {{0, 0, second.whole.right(), legend}, first.left, second.right};
}

/// Draws two models in one scale.
FigurePart draw_models(const Drawing& drawing, const std::array<const char*, 2>& titles,
                       const std::vector<Slice>& first, const std::vector<Slice>& second,
                       const FigureLabels& labels) {
  std::vector<Slice> both = first;
  both.insert(both.end(), second.begin(), second.end());
  const ColourScale scale = model_scale(both, labels.quantity);
  return draw_rows(drawing,
                   {{{titles[0], first, SliceContent::model, scale},
                     {titles[1], second, SliceContent::model, scale}}},
                   labels);
}

}  // namespace

std::string field_figure(const std::vector<Slice>& slices, const FigureLabels& labels,
                         FieldPart part) {
  const ColourScale scale = part == FieldPart::real      ? field_scale(slices, "real part")
                            : part == FieldPart::modulus ? modulus_scale(slices)
                                                         : decibel_scale();
  const Drawing drawing;
  draw_rows(drawing,
            {{{"Model", slices, SliceContent::model, model_scale(slices, labels.quantity)},
              {"Field", slices, SliceContent::field, scale}}},
            labels);
  return drawing.png();
}

std::string inversion_figure(const std::vector<Slice>& start, const std::vector<Slice>& now,
                             const FigureLabels& labels,
                             const std::vector<InversionStep>& history) {
  const Drawing drawing;
  const FigurePart models =
      draw_models(drawing, {"Starting model", "Recovered model"}, start, now, labels);
  const int top = models.whole.bottom() + figure_gap;
  drawing.text(models.left, top, {0, 0}, "Misfit", Drawing::TextStyle::heading);
  draw_misfits(
      drawing,
      {models.left, top + heading_height + caption_height / 2, models.right - models.left, 200},
      history);
  return drawing.png();
}

std::string tomography_figure(const std::vector<Slice>& rytov, const std::vector<Slice>& refined,
                              const FigureLabels& labels) {
  const Drawing drawing;
  draw_models(drawing, {"Rytov's approximation", "Refined by the wave equation"}, rytov, refined,
              labels);
  return drawing.png();
}

}  // namespace lytikos::io
