// What a run has to tell, besides the fields.
#pragma once

#include "drivers/frame/report.hpp"
#include "drivers/helmholtz/solve.hpp"

namespace lytikos::drivers {

/// How the shots were shared out. Unless `detailed`, it leaves out what is 1.
Report plan_report(const SurveyReport& survey, bool detailed);
/// The estimate of the error. A report that is not `detailed` leaves out one that was not made.
Report error_report(const SurveyReport& survey, bool detailed);

/// That of the first solve that failed, if any did.
Status overall_status(const HelmholtzOutcome& outcome);

/// A `detailed` report lists every solve and every rank. Any other sums them up, so that it fits a
/// screen. Collective.
Report helmholtz_report(const Communicator& world, const HelmholtzRun& run,
                        const HelmholtzOutcome& outcome, bool detailed);

}  // namespace lytikos::drivers
