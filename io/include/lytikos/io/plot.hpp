#pragma once

#include <string>

#include <lytikos/io/field_slab.hpp>

namespace lytikos::io {

/// Whether this build has libpng.
bool can_plot();

/// The bytes of a PNG, on rank 0, of the real part of a field on the planes through one point, with
/// the model's interfaces and a colour bar. The medium's speeds must be available on the planes
/// `known`. Collective.
std::string plot_field(const Communicator& comm, const Medium& medium, Range known,
                       const FieldSlab& field, const Point& through);

}  // namespace lytikos::io
