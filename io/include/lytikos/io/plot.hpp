#pragma once

#include <string>

#include <lytikos/io/field_slab.hpp>
#include <lytikos/sparse/inversion.hpp>

namespace lytikos::io {

/// Whether this build has Cairo.
bool can_plot();

/// The bytes of a PNG, on rank 0, of a model and the real part of its field, with the sources
/// marked. In 3D it shows the planes through the first source, or through the middle. The medium's
/// speeds must be available on the field's planes. With `as_indices` their reciprocals are shown.
/// Collective.
std::string plot_field(const Communicator& comm, const Medium& medium, const FieldSlab& field,
                       const std::vector<Point>& sources, bool as_indices = false,
                       const std::vector<Point>& receivers = {});

/// The same of a model's values at the start and in a state, above that state's relative misfits.
/// In 3D it shows the planes through the middle, and no sources. Collective.
std::string plot_inversion(const WaveModel& model, const std::vector<double>& start,
                           const InversionState& state, const std::vector<Point>& sources,
                           bool of_indices = false, const std::vector<Point>& receivers = {});

}  // namespace lytikos::io
