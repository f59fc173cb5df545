#pragma once

#include <lytikos/dense/options.hpp>

#include "drivers/frame/report.hpp"
#include "drivers/tune/deadline.hpp"

namespace lytikos::drivers {

/// Times factorizations as large as the deadline allows, changing one setting after another, and
/// returns the quickest settings. It reports those, and each trial. Collective.
DenseTuning tune_dense(const Communicator& world, Factorization kind, const Deadline& deadline,
                       Report& best, std::vector<Report>& trials);

}  // namespace lytikos::drivers
