// What lu and cholesky tell of a run.
#pragma once

#include "drivers/dense/run.hpp"
#include "drivers/frame/report.hpp"

namespace lytikos::drivers {

/// Collective.
Report dense_report(const Communicator& world, const Options& options, const DenseRun& run,
                    const DenseOutcome& outcome);

/// Of a matrix that is not quite Hermitian, and of an answer that may have no right digit.
void print_warnings(const Communicator& world, const DenseRun& run, const DenseOutcome& outcome);

}  // namespace lytikos::drivers
