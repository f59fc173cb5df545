#include <algorithm>
#include <cmath>

#include "io/src/fields/figure.hpp"

namespace lytikos::io {

void draw_misfits(Canvas& canvas, int left, int top, int width, int height,
                  const std::vector<InversionStep>& history) {
  canvas.frame(left, top, width, height);
  canvas.text(left, top - 24, 0, "misfit");
  canvas.text(left + width / 2, top + height + 32, 0.5, "iteration");
  if (history.empty()) return;

  std::vector<double> logarithms(history.size());
  int iterations = 0;
  for (std::size_t n = 0; n < history.size(); ++n) {
    logarithms[n] = std::log10(std::clamp(history[n].relative_misfit, 1e-30, 1e30));
    iterations += history[n].iteration > 0;
  }
  const auto [least, most] = std::minmax_element(logarithms.begin(), logarithms.end());
  const int lowest = static_cast<int>(std::floor(*least)),
            highest = std::max(lowest + 1, static_cast<int>(std::ceil(*most)));
  const auto x_at = [&](int iteration) {
    return left + (width - 2) * iteration / std::max(iterations, 1);
  };
  const auto y_at = [&](double logarithm) {
    return top + static_cast<int>((height - 2) * (highest - logarithm) / (highest - lowest));
  };

  for (int power = highest; power >= lowest; power -= 1 + (highest - lowest) / 7) {
    canvas.line(left - 6, y_at(power), left - 2, y_at(power), Canvas::ink);
    canvas.text(left - 10, y_at(power) - Canvas::letter_height / 2, 1,
                "1e" + std::to_string(power));
  }
  const int gap = iterations <= 8 ? 1 : 5 * (1 + iterations / 45);
  for (int tick = 0; tick <= iterations; tick += gap) {
    canvas.line(x_at(tick), top + height + 1, x_at(tick), top + height + 4, Canvas::ink);
    canvas.text(x_at(tick), top + height + 10, 0.5, std::to_string(tick));
  }
  constexpr std::array<Colour, 2> by_stage{{{16, 52, 112}, {200, 80, 50}}};
  int done = 0;
  for (std::size_t n = 0; n < history.size(); ++n) {
    const int moved = n > 0 && history[n].iteration > 0;
    canvas.line(x_at(done), y_at(logarithms[n - moved]), x_at(done + moved), y_at(logarithms[n]),
                by_stage[history[n].stage & 1]);
    done += moved;
  }
}

}  // namespace lytikos::io
