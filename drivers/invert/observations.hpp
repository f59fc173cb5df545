// The data that `invert` fits, with their survey: from a table of phasors, or from shot gathers.
#pragma once

#include <lytikos/io/observed_data.hpp>

#include "drivers/helmholtz/experiment.hpp"

namespace lytikos::drivers {

std::vector<Option> gather_options();

/// Whether --observed names SEG-Y.
bool has_gathers(const Options& options);

struct Observations {
  Experiment experiment;
  io::ObservedData observed;
  /// Whether the strengths of the sources are unknown, whatever the options say.
  bool lacks_amplitudes = false;
};

/// Collective.
Observations read_observations(const Communicator& world, const Options& options, UserModel& model);

}  // namespace lytikos::drivers
