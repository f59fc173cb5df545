// A residual bounds the error beside the whole field. Data that are far fainter than that field,
// such as behind strong absorption, therefore need a closer solve than the caller's tolerance.
#pragma once

#include <lytikos/core/message.hpp>
#include <lytikos/sparse/shots.hpp>

namespace lytikos {

/// The tolerance of one frequency. A `shadow` is the size of a shot's data over that of its field.
class FaintData {
 public:
  /// `roundoff` is that of the solves.
  FaintData(double tolerance, double roundoff)
      : given_(tolerance),
        rounding_(100 * roundoff),
        least_(smaller(tolerance, 1e4 * roundoff)),
        present_(tolerance),
        reached_(tolerance) {}

  double tolerance() const { return present_; }

  /// Notes a solve that has met `tolerance()`. Returns whether its shot needs a closer one.
  bool asks_for_more(double shadow, double residual) {
    reached_ = present_;
    const double needed = given_ * smaller(1.0, shadow / usual_shadow);
    present_ = std::clamp(needed, least_, present_);
    if (present_ < reached_ / 2) return true;
    const double noise = larger(residual, rounding_);
    if (noise > needed && noise > noisy * shadow) faintest_ = std::fmin(faintest_, shadow);
    return false;
  }

  /// Notes a solve that has failed. Returns whether to try again, with a tolerance that was met.
  bool asks_for_less() {
    if (present_ == reached_) return false;
    least_ = present_ = reached_;
    return true;
  }

  void add_to(Accuracy& accuracy, double frequency) const {
    accuracy.tightening = present_ / given_;
    if (std::isnan(faintest_)) return;
    accuracy.warnings.push_back(sentence(
        "at frequency ", frequency, " the data are no more than ", two_digits(faintest_),
        " of the field in the model, which is too faint for the solve, so they may be mere noise"));
  }

 private:
  /// The caller's tolerance serves data down to this shadow.
  static constexpr double usual_shadow = 0.01;
  /// The data err by some ten times the residual over the shadow.
  static constexpr double noisy = 0.003;

  double given_, rounding_, least_, present_, reached_;
  /// The least shadow that no solve has resolved.
  double faintest_ = NAN;
};

}  // namespace lytikos
