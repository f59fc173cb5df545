#pragma once

#include <lytikos/sparse/inversion.hpp>

#include "drivers/frame/report.hpp"
#include "drivers/helmholtz/run.hpp"

namespace lytikos::drivers {

/// With --json the report lists every stage and amplitude. Otherwise it sums them up, so that it
/// fits a screen. `resumed` counts the iterations of an earlier run. Collective.
Report inversion_report(const Options& options, const HelmholtzRun& run,
                        const InversionResult& result, bool has_amplitudes, Index resumed,
                        double seconds);

}  // namespace lytikos::drivers
