#pragma once

#include <vector>

#include <lytikos/io/plot.hpp>
#include <lytikos/sparse/cost.hpp>

#include "drivers/helmholtz/experiment.hpp"

namespace lytikos::drivers {

struct HelmholtzRun {
  SpeedModel& model;
  const Experiment& experiment;
  /// For the lowest frequency, whose grid is the largest.
  HelmholtzJob job = {};
  /// Its progress covers all solves.
  KrylovOptions options = {};
  /// Whether this rank computes on its device.
  bool on_device = false;
  std::vector<double> weights = {};
  io::FieldSink output = nullptr;
  /// Takes the first solve.
  io::Plot* plot = nullptr;
};

struct ShotOutcome {
  KrylovReport report;
  std::vector<std::complex<double>> at_receivers;
};

struct HelmholtzOutcome {
  std::vector<ShotOutcome> shots;
  /// Reading the model, and making the operators and preconditioners.
  double setup_seconds = 0;
};

/// Solves for every shot, with one set-up for each frequency. Collective.
HelmholtzOutcome solve_helmholtz(const Communicator& world, const HelmholtzRun& run);

}  // namespace lytikos::drivers
