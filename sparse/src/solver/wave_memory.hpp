#pragma once

#include <lytikos/sparse/cost.hpp>

namespace lytikos {

/// How the ranks are to solve at one frequency.
struct WavePlacement {
  const StrategyChoice& choice;
  /// Each rank's share of the planes. Empty means equal shares.
  const std::vector<double>& weights;
  bool single;
  /// Whether this rank computes on a device.
  bool on_device;
  /// Whether fields are brought to the host, on the model's own nodes.
  bool keeps_fields;
};

/// Throws OutOfMemory unless an iterative solve fits. The direct method's plan knows its own
/// memory. Returns `restart`, or fewer steps if the solver may end up with GMRES and has no room
/// for so many. Collective.
int require_wave_memory(const WaveModel& model, double frequency, const WavePlacement& placement,
                        int restart);

}  // namespace lytikos
