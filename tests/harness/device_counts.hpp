// What a test can learn of a device's work.
#pragma once

#include <lytikos/core/compat/device.hpp>

#include "core/internal/compat/runtime.hpp"
#include "tests/emulator/counts.hpp"
#include "tests/harness/tools.hpp"

namespace lytikos::test {

inline bool is_emulated() { return lytikos_emulator_count_into != nullptr; }

/// An older Kokkos tells its tools neither of fences nor of a kernel's instance.
constexpr bool tools_see_instances = KOKKOS_VERSION >= 40100;

/// The CUDA emulator counts into this while it lives. Without the emulator it stays empty.
struct DeviceCounts : emulator::Counts {
  DeviceCounts() { count_into(this); }
  ~DeviceCounts() { count_into(nullptr); }
  DeviceCounts(const DeviceCounts&) = delete;
  DeviceCounts& operator=(const DeviceCounts&) = delete;

 private:
  static void count_into(Counts* counts) {
    if (is_emulated()) lytikos_emulator_count_into(counts);
  }
};

/// Notes which instances get kernels while it lives.
class InstancesInUse {
 public:
  static bool can_be_seen() {
    return has_second_instance() && (is_emulated() || tools_see_instances);
  }

  static std::uintptr_t id_of(const DefaultExecution& exec) {
#if defined(LYTIKOS_GPU)
    if (is_emulated()) return reinterpret_cast<std::uintptr_t>(compat::stream_of(exec));
#endif
    return Kokkos::Tools::Experimental::device_id(exec);
  }

  std::set<std::uintptr_t> ids() const {
    std::set<std::uintptr_t> used;
    for (const void* stream : counts_.streams)
      used.insert(reinterpret_cast<std::uintptr_t>(stream));
    for (const Observer::Launch& launch : observer_.launches) {
      const bool is_vendors = launch.label.back() == ']';
      if (!is_emulated() && !is_vendors) used.insert(launch.instance);
    }
    return used;
  }

 private:
  Observer observer_;
  DeviceCounts counts_;
};

}  // namespace lytikos::test
