// The emulated machine, as the environment describes it. The script `run` explains each variable.
#pragma once

#include <cstdint>
#include <cstdlib>

namespace lytikos::emulator {

inline int setting(const char* variable, int otherwise) {
  const char* text = std::getenv(variable);
  return text != nullptr ? std::atoi(text) : otherwise;
}

inline int device_count() { return setting("LYTIKOS_EMULATOR_DEVICES", 2); }
inline std::uint64_t device_bytes() {
  return static_cast<std::uint64_t>(setting("LYTIKOS_EMULATOR_MIB", 4096)) << 20;
}
inline bool mpi_is_cuda_aware() { return setting("LYTIKOS_EMULATOR_AWARE_MPI", 0) != 0; }

}  // namespace lytikos::emulator
