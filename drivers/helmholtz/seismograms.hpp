// Traces in time, from solves at all the frequencies that a wavelet has.
#pragma once

#include "drivers/helmholtz/run.hpp"

namespace lytikos::drivers {

std::vector<Option> seismogram_options();

/// Runs `helmholtz` with --seismograms. Collective.
Status record_seismograms(const Communicator& world, const Options& options);

}  // namespace lytikos::drivers
