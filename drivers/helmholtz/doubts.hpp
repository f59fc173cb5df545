// Input that is valid but hardly meant: turned axes, other units, a grid that is too coarse.
#pragma once

#include "drivers/helmholtz/experiment.hpp"

namespace lytikos::drivers {

/// These give the end of a message, from its semicolon on, or nothing.
std::string why_outside(const Medium& model, const Point& point);
/// Collective.
std::string why_so_large(const Options& options, UserModel& model, double frequency);

/// Refuses a grid that cannot hold the waves, and warns of what is doubtful. Collective.
void voice_doubts(const Options& options, UserModel& model, const Experiment& experiment);

}  // namespace lytikos::drivers
