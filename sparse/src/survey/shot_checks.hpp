// Shots that would give a wrong field, or none, without any solve failing.
#pragma once

#include <lytikos/core/status.hpp>
#include <lytikos/sparse/shots.hpp>

namespace lytikos {

/// Whether the shot has a plane wave, or a source with an amplitude that is not on a free surface.
bool radiates(const Shot& shot, const Medium& model);

/// Warns if some of the points lie on a free surface, and throws InvalidArgument if all do. `what`
/// is "source" or "receiver".
Warnings check_free_surfaces(const Medium& model, const std::string& what,
                             const std::vector<Point>& points);

/// The layer continues the model's faces, but only the model itself scatters a plane wave. So the
/// faces must have the `background` speed and the first node's density. This returns a message if
/// they do not. Each plane is among the `planes` of one rank. Collective.
std::string why_scatterer_is_cut(const Communicator& comm, const Medium& model, Range planes,
                                 std::complex<double> background);

}  // namespace lytikos
