// Input that is valid but hardly meant: turned axes, other units, a grid that is too coarse. The
// solvers make these checks themselves, and their reports carry the warnings.
#pragma once

#include <lytikos/sparse/survey.hpp>

namespace lytikos {

/// Returns the warnings about a survey of `model`, so that they can be shown before the solves.
/// Throws `InvalidArgument` if the grid cannot hold the waves, if all sources or all receivers lie
/// on a free surface, or if the scatterer reaches a face though the survey needs a background.
/// Plane waves, scattered fields and points outside the model need one. With `is_trial`, as for an
/// optimizer's trial model, that scatterer gives only a warning. The call is collective.
Warnings doubts_about(WaveModel& model, const Survey& survey, bool is_trial = false);

/// Returns `point`, moved into the model if only rounding puts it outside. A point further out
/// throws `InvalidArgument` on this rank. The message calls it `what` and names the likely cause.
Point placed_in(const Medium& model, const std::string& what, Point point);

/// Works as `placed_in` does, but returns a point that lies outside unchanged, unless the model has
/// a free surface or 7 points. `doubts_about` checks that the background surrounds the model.
Point placed_in_or_around(const Medium& model, const std::string& what, const Point& point);

/// Makes that check at once for a `point` outside the model, so that its message can call the point
/// `what`. The call is collective.
void require_background_at(WaveModel& model, const Illumination& light, const std::string& what,
                           const Point& point);

/// Returns the end of an error message, from its semicolon on, that tells why the grid for
/// `frequency` is so large. The text may be empty. The call is collective.
std::string why_so_large(WaveModel& model, double frequency);

/// Formats `extents` as in "64x64x32", or as in "64x32" for a 2D medium.
std::string extents_text(const Medium& medium, const Extents& extents);

}  // namespace lytikos
