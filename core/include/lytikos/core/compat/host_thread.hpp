// Prepares a host thread to call the library, and restores its current GPU afterwards.
#pragma once

#include <optional>

namespace lytikos {

/// Prepares the calling thread to call the library, by making Kokkos's GPU its current one. Kokkos
/// must be running. Only one thread may be inside the library at a time.
///
/// With the OpenMP backend of a Kokkos before 4.0, the thread that started Kokkos must have called
/// this function first. Otherwise the function throws `Error`.
void admit_host_thread();

/// Saves the calling thread's current GPU, and restores it when the guard is destroyed. This
/// matters to libraries that allocate on the current GPU, such as PyTorch and CuPy. Kokkos need not
/// be running.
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
