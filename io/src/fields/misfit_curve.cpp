#include "io/src/fields/misfit_curve.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "io/src/fields/axes.hpp"

namespace lytikos::io {
namespace {

struct MisfitPoint {
  /// The iterations of all stages so far.
  int iteration;
  double logarithm;
};

struct MisfitLine {
  double frequency;
  std::vector<MisfitPoint> points;
};

std::vector<MisfitLine> lines_of_stages(const std::vector<InversionStep>& history) {
  std::vector<MisfitLine> lines;
  int done = 0;
  for (const InversionStep& step : history) {
    if (lines.empty() || step.iteration == 0) lines.push_back({step.frequency, {}});
    else ++done;
    if (!std::isnan(step.relative_misfit))
      lines.back().points.push_back(
          {done, std::log10(std::clamp(step.relative_misfit, 1e-30, 1e30))});
  }
  return lines;
}

}  // namespace

void draw_misfits(const Drawing& drawing, const PixelBox& box,
                  const std::vector<InversionStep>& history) {
  const std::vector<MisfitLine> lines = lines_of_stages(history);
  int iterations = 1, lowest = 30, highest = -30;
  for (const MisfitLine& line : lines) {
    for (const MisfitPoint& point : line.points) {
      iterations = std::max(iterations, point.iteration);
      lowest = std::min(lowest, static_cast<int>(std::floor(point.logarithm)));
      highest = std::max(highest, static_cast<int>(std::ceil(point.logarithm)));
    }
  }
  if (lowest > highest) highest = 0;
  lowest = std::min(lowest, highest - 1);
  const auto share_of = [&](double logarithm) {
    return (highest - logarithm) / (highest - lowest);
  };
  const auto x_of = [&](const MisfitPoint& point) {
    return box.left + 0.5 + (box.width - 1.0) * point.iteration / iterations;
  };
  const auto y_of = [&](double logarithm) {
    return box.top + 0.5 + std::round((box.height - 1) * share_of(logarithm));
  };

  Ticks powers;
  for (int power = highest; power >= lowest; power -= 1 + (highest - lowest) / 7) {
    powers.marks.push_back({share_of(power), power_label(power)});
    drawing.line(box.left, y_of(power), box.right(), y_of(power), 1, {225, 225, 225});
  }
  drawing.frame(box);
  draw_side_axis(drawing, box, BoxSide::left, powers, "relative misfit");
  draw_bottom_axis(drawing, box, horizontal_ticks(drawing, 0, iterations, box.width, 1),
                   "iteration");

  constexpr std::array<Colour, 2> by_turns{{{16, 52, 112}, {200, 80, 50}}};
  cairo_t* const cairo = drawing.cairo();
  for (std::size_t stage = 0; stage < lines.size(); ++stage) {
    const std::vector<MisfitPoint>& points = lines[stage].points;
    if (points.empty()) continue;
    drawing.use(by_turns[stage % 2]);
    cairo_set_line_width(cairo, 2);
    for (const MisfitPoint& point : points)
      cairo_line_to(cairo, x_of(point), y_of(point.logarithm));
    cairo_stroke(cairo);
    // A dot keeps a stage without iterations visible.
    cairo_arc(cairo, x_of(points.front()), y_of(points.front().logarithm), 3.5, 0, 7);
    cairo_fill(cairo);
    const std::string label = "f = " + number_label(lines[stage].frequency, 4);
    const double from = x_of(points.front()), to = x_of(points.back());
    if (to - from > drawing.width_of(label) + 12)
      drawing.text((from + to) / 2, box.top - 6, {0.5, 1}, label);
  }
}

}  // namespace lytikos::io
