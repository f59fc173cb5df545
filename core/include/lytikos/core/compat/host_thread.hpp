// What a thread of the host needs before it calls the library, and what it gets back afterwards.
#pragma once

#include <optional>

namespace lytikos {

/// Prepares the calling thread to call the library, by making Kokkos's GPU its current one. Kokkos
/// must be running. Threads must take turns in the library.
///
/// With the OpenMP backend of a Kokkos before 4.0, the thread that started Kokkos must have called
/// this function first. Otherwise the function throws Error.
void admit_host_thread();

/// Gives the calling thread its current GPU back when the guard ends. Other libraries, such as
/// PyTorch and CuPy, allocate on the current GPU. Kokkos need not be running.
class CurrentDeviceGuard {
 public:
  CurrentDeviceGuard();
  ~CurrentDeviceGuard();
  CurrentDeviceGuard(const CurrentDeviceGuard&) = delete;
  CurrentDeviceGuard& operator=(const CurrentDeviceGuard&) = delete;

 private:
  std::optional<int> device_;
};

}  // namespace lytikos
