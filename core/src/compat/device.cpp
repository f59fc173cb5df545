// What a device is, and how much room it has.
#include <algorithm>
#include <array>
#include <cctype>

#include <lytikos/core/compat/device.hpp>

#include "core/internal/compat/runtime.hpp"

namespace lytikos {

#if defined(LYTIKOS_GPU)

namespace {

compat::DeviceProperties device_properties() {
  compat::DeviceProperties properties{};
  compat::check(LYTIKOS_GPU(GetDeviceProperties)(&properties, device_number()));
  return properties;
}

/// The driver counts these bytes as used, though Kokkos has freed them and can have them again.
double idle_in_memory_pool() {
  std::uint64_t reserved = 0, used = 0;
#if defined(LYTIKOS_POOL_ALLOCATION)
  using compat::check;
  LYTIKOS_GPU(MemPool_t) pool = nullptr;
  check(LYTIKOS_GPU(DeviceGetDefaultMemPool)(&pool, device_number()));
  const auto ask = LYTIKOS_GPU(MemPoolGetAttribute);
  check(ask(pool, LYTIKOS_GPU(MemPoolAttrReservedMemCurrent), &reserved));
  check(ask(pool, LYTIKOS_GPU(MemPoolAttrUsedMemCurrent), &used));
#endif
  return static_cast<double>(reserved - used);
}

}  // namespace

int visible_device_count() {
  int count = 0;
  return LYTIKOS_GPU(GetDeviceCount)(&count) == LYTIKOS_GPU(Success) ? count : 0;
}

DeviceKind device_kind() {
#if defined(KOKKOS_ENABLE_CUDA)
  return DeviceKind::cuda;
#else
  return DeviceKind::rocm;
#endif
}

// The runtime's current GPU is the calling thread's, which other libraries change.
int device_number() {
#if defined(KOKKOS_ENABLE_CUDA)
  return DefaultExecution().cuda_device();
#else
  return DefaultExecution().hip_device();
#endif
}

std::string device_bus_address() {
  std::array<char, 32> bus{};
  compat::check(LYTIKOS_GPU(DeviceGetPCIBusId)(bus.data(), int(bus.size()), device_number()));
  for (char& digit : bus) digit = static_cast<char>(std::tolower(digit));
  return bus.data();
}

std::string device_description() {
  return std::string(device_properties().name) + " at " + device_bus_address();
}

std::optional<double> free_device_memory() {
  std::size_t free = 0, total = 0;
  compat::check(LYTIKOS_GPU(MemGetInfo)(&free, &total));
  return static_cast<double>(free) + idle_in_memory_pool();
}

bool device_shares_host_memory() { return device_properties().integrated != 0; }

bool device_has_matrix_units() {
#if defined(KOKKOS_ENABLE_CUDA)
  return device_properties().major >= 8;
#else
  return std::string(device_properties().gcnArchName).rfind("gfx94", 0) == 0;
#endif
}

#elif defined(KOKKOS_ENABLE_SYCL)

namespace {

sycl::device current_device() { return DefaultExecution().sycl_queue().get_device(); }

}  // namespace

int visible_device_count() {
  return static_cast<int>(sycl::device::get_devices(sycl::info::device_type::gpu).size());
}
DeviceKind device_kind() { return DeviceKind::oneapi; }
int device_number() {
  const std::vector<sycl::device> all = sycl::device::get_devices();
  return static_cast<int>(std::find(all.begin(), all.end(), current_device()) - all.begin());
}
std::string device_bus_address() { return {}; }
std::string device_description() { return current_device().get_info<sycl::info::device::name>(); }
std::optional<double> free_device_memory() {
  return static_cast<double>(current_device().get_info<sycl::info::device::global_mem_size>());
}
bool device_shares_host_memory() { return current_device().is_cpu(); }
bool device_has_matrix_units() { return false; }

#else

int visible_device_count() { return 0; }
DeviceKind device_kind() { return DeviceKind::cpu; }
int device_number() { return 0; }
std::string device_bus_address() { return {}; }
std::string device_description() { return {}; }
std::optional<double> free_device_memory() { return std::nullopt; }
bool device_shares_host_memory() { return false; }
bool device_has_matrix_units() { return false; }

#endif

}  // namespace lytikos
