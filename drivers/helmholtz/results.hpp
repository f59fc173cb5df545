// What a run has to tell, besides the fields.
#pragma once

#include "drivers/frame/report.hpp"
#include "drivers/helmholtz/solve.hpp"

namespace lytikos::drivers {

/// That of the first solve that failed, if any did.
Status overall_status(const HelmholtzOutcome& outcome);

/// Unless `detailed`, it leaves out the lists that hold nothing new. Collective.
Report helmholtz_report(const Communicator& world, const HelmholtzRun& run,
                        const HelmholtzOutcome& outcome, bool detailed);

}  // namespace lytikos::drivers
