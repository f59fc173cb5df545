#pragma once

#include "drivers/frame/report.hpp"

namespace lytikos::drivers {

/// In a CPU build, adds the file that GEMM comes from and its rate on rank 0, and warns if that is
/// poor. Collective.
void describe_host_blas(const Communicator& world, Report& report);

}  // namespace lytikos::drivers
