// The kernels and variables that a program registers as it loads. Each is known by its address on
// the host, and is loaded on a device when it is first used there.
#pragma once

#include <optional>

#include "tests/emulator/ptx/kernel.hpp"

namespace lytikos::emulator {

struct LoadedKernel {
  Kernel kernel;
  /// The limit on dynamic shared memory, if the program has set one.
  std::optional<int> most_dynamic_bytes{};
};

LoadedKernel& kernel_at(const void* host_function, int device);
Address variable_at(const void* host_variable, int device);

}  // namespace lytikos::emulator
