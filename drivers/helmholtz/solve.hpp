#pragma once

#include <vector>

#include <lytikos/io/survey_files.hpp>
#include <lytikos/sparse/cost.hpp>

#include "drivers/helmholtz/experiment.hpp"

namespace lytikos::drivers {

struct HelmholtzRun {
  SpeedModel& model;
  const Experiment& experiment;
  /// For the lowest frequency, whose grid is the largest, and with multigrid if any has it.
  HelmholtzJob job = {};
  /// The user's choice for all frequencies, if there is one.
  std::optional<bool> multigrid = {};
  /// Its progress covers all solves.
  KrylovOptions options = {};
  /// Whether this rank computes on its device.
  bool on_device = false;
  std::vector<double> weights = {};
  bool keeps_fields = false;
  /// Whether the first solve is drawn.
  bool plots = false;

  bool has_multigrid_at(double frequency) const;
};

struct HelmholtzOutcome {
  std::vector<io::SolveSummary> solves;
  /// How many of them an earlier run did.
  Index resumed = 0;
  /// Reading the model, and making the operators and preconditioners.
  double setup_seconds = 0;
};

/// Solves for the shots that follow those `finished`, in order, and hands each to `files`.
/// Collective.
HelmholtzOutcome solve_helmholtz(const Communicator& world, const HelmholtzRun& run,
                                 const std::vector<io::SolveSummary>& finished,
                                 io::SurveyFiles& files);

}  // namespace lytikos::drivers
