#include "io/src/fields/ticks.hpp"

#include <cmath>
#include <string>

#include <gtest/gtest.h>

namespace lytikos::test {
namespace {

/// Returns the labels of an axis on which each needs 100 pixels, followed by their factor.
std::string labels_of_axis(double first, double last, int pixels, double finest = 0) {
  const io::Ticks ticks = io::round_ticks(
      first, last, pixels, [](const std::string&) { return 100; }, finest);
  std::string labels;
  for (const io::Tick& tick : ticks.marks) labels += tick.label + " ";
  return labels + ticks.factor;
}

TEST(IoTicks, AreRoundNumbers) {
  EXPECT_EQ(labels_of_axis(0, 1990, 500), "0 500 1000 1500 ");
  EXPECT_EQ(labels_of_axis(-0.3, 0.3, 400), "−0.2 0 0.2 ");
  EXPECT_EQ(labels_of_axis(0, 3e-7, 400), "0 100 200 300 ×10⁻⁹");
  EXPECT_EQ(labels_of_axis(0, 2, 900, 1), "0 1 2 ");
}

TEST(IoTicks, KeepEveryDigitOfMapCoordinates) {
  EXPECT_EQ(labels_of_axis(3'553'990, 3'555'200, 300), "3,554,000 3,554,500 3,555,000 ");
  EXPECT_EQ(labels_of_axis(3'554'000, 3'554'001, 250), "3,554,000.0 3,554,000.5 3,554,001.0 ");
  EXPECT_EQ(io::number_label(5'812'012.5), "5,812,012.5");
  EXPECT_EQ(io::number_label(100), "100");
}

TEST(IoTicks, LabelAnyAxisAndStayOnIt) {
  EXPECT_EQ(labels_of_axis(1.33, 1.33, 300), "1.33 ");
  EXPECT_EQ(labels_of_axis(0, 0, 300), "0 ");
  EXPECT_EQ(labels_of_axis(-HUGE_VAL, HUGE_VAL, 300), "not finite ");
  for (int power = -280; power <= 300; power += 7) {
    for (const double start : {-0.37, 0.0, 1.01, 1e9}) {
      const double length = std::pow(10.0, power), first = start * length;
      const io::Ticks ticks =
          io::round_ticks(first, first + length, 150, [](const std::string&) { return 100; });
      ASSERT_FALSE(ticks.marks.empty());
      for (const io::Tick& tick : ticks.marks) EXPECT_NEAR(tick.share, 0.5, 0.5001);
    }
  }
}

}  // namespace
}  // namespace lytikos::test
