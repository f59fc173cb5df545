#pragma once

#include <lytikos/io/survey_files.hpp>

#include "drivers/helmholtz/run.hpp"

namespace lytikos::drivers {

struct HelmholtzOutcome {
  std::vector<io::SolveSummary> solves;
  /// How many of them an earlier run did.
  Index resumed = 0;
  /// Of the others.
  SurveyReport report = {};
};

template <class Scalar>
io::SolveSummary summary_of(const HelmholtzRun& run, const ShotResult<Scalar>& result) {
  const HelmholtzReport& report = result.report;
  return {report.status,
          report.strategy.method,
          report.iterations,
          static_cast<Index>(report.restarts.size()),
          report.seconds,
          report.residual,
          report.strategy.preconditioner,
          report.error_estimate,
          run.model.waves.refinement_at(run.experiment.shots[result.shot].frequency),
          result.misses_accuracy};
}

/// Solves for the shots that an earlier run has not `kept`, and hands each to `files`. Collective.
HelmholtzOutcome solve_helmholtz(const HelmholtzRun& run, const io::SurveyFiles::Start& kept,
                                 io::SurveyFiles& files, const ProgressCallback& progress);

}  // namespace lytikos::drivers
