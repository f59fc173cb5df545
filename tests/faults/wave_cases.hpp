// Small wave problems that reach each solver, for tests that plant faults under them.
#pragma once

#include <lytikos/sparse/survey.hpp>

#include "tests/sparse/problems.hpp"

namespace lytikos::test {

/// The direct solver in both precisions, and each preconditioner of the 27-point stencil.
inline std::vector<StrategyChoice> wave_strategies() {
  return {{Method::direct, {}, false},
          {Method::direct, {}, true},
          {Method::bicgstab, Preconditioning::multigrid},
          {Method::gmres, Preconditioning::separable}};
}

/// Three shots at two frequencies. It fits any medium of 4 x 2 x 3 nodes or more.
inline Survey small_survey() {
  return {{{0.1, {{{1.2, 1, 1}}}}, {0.1, {{{2.5, 0.6, 1.4}}}}, {0.13, {{{2, 1, 1}}}}},
          {{0.5, 0.5, 0.5}, {3, 1, 2}}};
}

/// Returns the misfit of small_survey against made-up data, with its gradient.
inline Misfit small_misfit(WaveModel& model, const SurveyOptions& options) {
  const SurveyData observed(3, {0.1, Phasor(0, 0.2)});
  return SurveySolver<ComplexDouble>(Exec(), model, small_survey(), options)
      .gradient(Exec(), observed);
}

}  // namespace lytikos::test
