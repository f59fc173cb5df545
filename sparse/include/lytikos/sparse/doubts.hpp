// Input that is valid but hardly meant: turned axes, other units, a grid that is too coarse. The
// solvers make these checks themselves, and their reports carry the warnings.
#pragma once

#include <lytikos/sparse/survey.hpp>

namespace lytikos {

/// Returns the warnings that a survey of this model deserves, so that they can be shown before the
/// solves. It throws InvalidArgument if the grid cannot hold the waves, if all sources or all
/// receivers lie on a free surface, or if a plane wave's scatterer reaches a face. That last fault
/// is only a warning if the model `is_trial`, as an optimizer's may be. Collective.
Warnings doubts_about(WaveModel& model, const Survey& survey, bool is_trial = false);

/// Returns `point`, moved into the model if only rounding puts it outside. Otherwise it throws
/// InvalidArgument on this rank, naming `what` and the likely cause.
Point placed_in(const Medium& model, const std::string& what, Point point);

/// Returns the end of a message, from its semicolon on, that tells how the grid came to be so
/// large. It may be empty. Collective.
std::string why_so_large(WaveModel& model, double frequency);

/// As in "64x64x32", or "64x32" for a 2D medium.
std::string extents_text(const Medium& medium, const Extents& extents);

}  // namespace lytikos
