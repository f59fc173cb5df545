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

/// Whether the shot depends on the uniform background, whatever its receivers are.
bool needs_background(const Medium& model, const Shot& shot);

std::optional<Point> first_outside(const Medium& model, const std::vector<Point>& points);

/// Throws InvalidArgument, which says that the point lies outside, why it may, and the `reason` why
/// it must not.
[[noreturn]] void refuse_outside(const Medium& model, const std::string& what, const Point& point,
                                 const std::string& reason);

/// Says what mistake may have put a point outside the model, after a semicolon, or is empty.
std::string why_outside(const Medium& model, const Point& point);

/// Refuses a point outside the model if it is not finite, or if the model's free surface or stencil
/// rules it out.
void require_room_outside(const Medium& model, const std::string& what, const Point& point);
/// Does so for all of the points that lie outside. Collective.
void check_points(const Communicator& comm, const Medium& model, const std::string& what,
                  const std::vector<Point>& points);

/// Refuses a shot that does not suit the model's shape, or that differs between ranks. Collective.
void check_shot(const Communicator& comm, const Medium& model, const Shot& shot);

}  // namespace lytikos
