#pragma once

#include <vector>

#include <lytikos/io/survey_files.hpp>
#include <lytikos/sparse/cost.hpp>

#include "drivers/helmholtz/experiment.hpp"

namespace lytikos::drivers {

struct HelmholtzRun {
  UserModel& model;
  const Experiment& experiment;
  StrategyChoice choice = {};
  /// For the frequency whose grid is the largest.
  HelmholtzJob job = {};
  double largest_at = 0;
  /// Its progress covers all solves.
  KrylovOptions options = {};
  /// Whether this rank computes on its device.
  bool on_device = false;
  std::vector<double> weights = {};
  bool keeps_fields = false;
  /// Whether the first solve is drawn.
  bool plots = false;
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
HelmholtzOutcome solve_helmholtz(const HelmholtzRun& run,
                                 const std::vector<io::SolveSummary>& finished,
                                 io::SurveyFiles& files);

}  // namespace lytikos::drivers
