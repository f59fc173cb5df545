#pragma once

#include <optional>
#include <string>

#include <lytikos/io/field_slab.hpp>
#include <lytikos/sparse/inversion.hpp>

namespace lytikos::io {

/// Returns whether this build can draw pictures, which needs Cairo.
bool can_plot();

enum class FieldPart { real, modulus, decibels };

/// What a picture shows of a field.
struct FieldView {
  FieldPart part = FieldPart::real;
  /// A point that the planes of a 3D picture pass through.
  std::optional<Point> through = {};
};

/// Draws a model and its `field`, and marks the sources and `receivers` that lie in it. Returns
/// the bytes of a PNG on rank 0, and an empty string on the other ranks. The call is collective.
///
/// In 3D the picture shows by default the planes through the first source, or through the middle if
/// there is no source. Many sources are drawn as the outline of one, and the planes pass through
/// their centre. `medium` must have its speeds on the planes of `field`. With `as_indices` the
/// picture shows their reciprocals, the refractive indices.
///
/// Throws `InvalidArgument` if `can_plot()` is false.
std::string plot_field(const Communicator& comm, const Medium& medium, const FieldSlab& field,
                       const std::vector<Point>& all_sources, bool as_indices = false,
                       const std::vector<Point>& receivers = {}, const FieldView& view = {});

/// Draws an inversion's starting model `start` and its current model in `state`, above a curve of
/// the relative misfits. Returns the bytes of a PNG on rank 0, and an empty string on the other
/// ranks. The call is collective.
///
/// In 3D the picture shows the planes through the middle, with the `sources` and `receivers` that
/// lie on them. `of_indices` labels the values as refractive indices instead of speeds.
///
/// Throws `InvalidArgument` if `can_plot()` is false, or if an array of values is not this rank's
/// `WaveModel::even_share` of `model`.
std::string plot_inversion(const WaveModel& model, const std::vector<double>& start,
                           const InversionState& state, const std::vector<Point>& sources,
                           bool of_indices = false, const std::vector<Point>& receivers = {});

/// Draws Rytov's reconstruction of an index and the `refined` one, as `plot_inversion` draws its
/// two models. Both lie on the planes of `grid`, which the ranks share evenly.
std::string plot_tomogram(const Communicator& comm, const Medium& grid,
                          const std::vector<double>& rytov, const std::vector<double>& refined);

}  // namespace lytikos::io
