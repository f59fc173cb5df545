#pragma once

#include <lytikos/io/survey_files.hpp>

#include "drivers/helmholtz/run.hpp"

namespace lytikos::drivers {

/// The shape of a run's results, and all that they depend on. How the work is spread over ranks and
/// devices is not among that. Collective.
io::SurveyLayout layout_of(const HelmholtzRun& run);

}  // namespace lytikos::drivers
