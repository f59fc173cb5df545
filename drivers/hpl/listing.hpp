// The text of HPL's output, column for column where scripts read it.
#pragma once

#include <string>

#include "drivers/hpl/input.hpp"

namespace lytikos::drivers {

/// Such as WR11C2R4.
std::string hpl_code(const HplInput& input, const HplCase& run);

std::string hpl_opening(const HplInput& input);
/// `start` is in seconds since 1970.
std::string hpl_result(const HplInput& input, const HplCase& run, double start, double seconds,
                       double gflops);
std::string hpl_verdict(double residual, bool passed);
std::string hpl_closing(const HplInput& input, Index failures);

}  // namespace lytikos::drivers
