// Whole pictures, as the bytes of PNG files. Only a build with Cairo defines these functions.
#pragma once

#include <string>
#include <vector>

#include <lytikos/io/plot.hpp>

#include "io/src/fields/slice.hpp"

namespace lytikos::io {

/// What a figure shows besides its slices.
struct FigureLabels {
  /// The name of the model's values.
  std::string quantity;
  std::vector<Point> sources, receivers;
  /// Whether the sources are the points of one surface.
  bool is_extended = false;
};

/// Draws slices of a model, and beneath or beside them those of the field.
std::string field_figure(const std::vector<Slice>& slices, const FigureLabels& labels,
                         FieldPart part);

/// Draws slices of the starting model and of the current one in one scale, above the misfits.
std::string inversion_figure(const std::vector<Slice>& start, const std::vector<Slice>& now,
                             const FigureLabels& labels, const std::vector<InversionStep>& history);

/// Draws slices of Rytov's reconstruction and of the refined one in one scale.
std::string tomography_figure(const std::vector<Slice>& rytov, const std::vector<Slice>& refined,
                              const FigureLabels& labels);

}  // namespace lytikos::io
