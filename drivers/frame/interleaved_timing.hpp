#pragma once

#include <functional>
#include <vector>

#include <lytikos/comm/communicator.hpp>

namespace lytikos::drivers {

/// The median seconds of each piece of work on the slowest rank. They take turns for about
/// `duration` seconds in all, and at least three times. Each must wait for its kernels. Collective.
std::vector<double> time_interleaved(const Communicator& comm,
                                     const std::vector<std::function<void()>>& works,
                                     double duration);

}  // namespace lytikos::drivers
