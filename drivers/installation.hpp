#pragma once

#include "drivers/frame/report.hpp"

namespace lytikos::drivers {

/// Adds the versions, libraries and transport, and each rank's cores and device. Collective.
void describe_installation(const Communicator& world, Report& report);

}  // namespace lytikos::drivers
