// Round numbers for the axes of a picture.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace lytikos::io {

struct Tick {
  /// Where the tick lies, from 0 at the start of the axis to 1 at its end.
  double share;
  std::string label;
};

struct Ticks {
  std::vector<Tick> marks;
  /// The factor that the labels leave out, such as "×10⁻⁶". It is empty for everyday numbers.
  std::string factor = {};
};

/// Returns as many multiples of 1, 2 or 5 times a power of ten as fit on an axis of so many
/// `pixels` from `first` to `last`. `room_for` gives the pixels that a label needs. The ticks lie
/// at least `finest` apart.
Ticks round_ticks(double first, double last, int pixels,
                  const std::function<int(const std::string&)>& room_for, double finest = 0);

/// Returns a number with up to so many digits, such as "3,554,012.5".
std::string number_label(double value, int digits = 9);

/// Returns a power of ten, such as "10⁻⁶".
std::string power_label(int exponent);

}  // namespace lytikos::io
