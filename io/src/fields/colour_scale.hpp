#pragma once

#include <array>
#include <string>
#include <vector>

#include "io/src/fields/drawing.hpp"
#include "io/src/fields/slice.hpp"

namespace lytikos::io {

/// Gives each value a colour, between five evenly spaced stops from `least` to `most`.
struct ColourScale {
  std::string name;
  double least, most;
  std::array<Colour, 5> stops;

  /// A value beyond the scale gets the colour of its end, and NaN gets that of its middle.
  Colour operator()(double value) const;

  /// Draws the scale as a bar with ticks. Returns the pixels that both take to the right of `left`.
  int draw_bar(const Drawing& drawing, int left, int top, int height) const;
};

/// Returns a scale from blue through white to red. The peak at a source would leave the rest white,
/// so the largest 3% of the values saturate.
ColourScale field_scale(const std::vector<Slice>& slices, const std::string& name);

/// Returns a scale from black through red to pale yellow, which reaches the largest modulus.
ColourScale modulus_scale(const std::vector<Slice>& slices);

/// Returns the same colours for the 60 decibels below zero.
ColourScale decibel_scale();

/// Returns a scale from sand through green to slate, which spans the model's values.
ColourScale model_scale(const std::vector<Slice>& slices, const std::string& name);

}  // namespace lytikos::io
