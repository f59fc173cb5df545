#include <utility>

#include <dlfcn.h>

#include <lytikos/core/compat/device.hpp>
#include <lytikos/core/compat/host_thread.hpp>

#include "core/internal/compat/runtime.hpp"

namespace lytikos {
namespace {

/// Choosing an NVIDIA GPU makes a context on it, of hundreds of megabytes. A thread without a
/// context has only the default, GPU 0, where every rank of the node would then make one.
[[maybe_unused]] bool thread_has_chosen_a_device() {
#if defined(KOKKOS_ENABLE_CUDA)
  void* const driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  if (driver == nullptr) return false;
  void* context = nullptr;
  reinterpret_cast<int (*)(void**)>(dlsym(driver, "cuCtxGetCurrent"))(&context);
  dlclose(driver);
  return context != nullptr;
#else
  return true;
#endif
}

std::optional<int> chosen_device() {
#if defined(LYTIKOS_GPU)
  int device = 0;
  if (thread_has_chosen_a_device() && LYTIKOS_GPU(GetDevice)(&device) == LYTIKOS_GPU(Success))
    return device;
#endif
  return std::nullopt;
}

/// Before 4.0, Kokkos keeps its pool of threads in a variable of the thread that started it.
void join_openmp_pool() {
#if defined(KOKKOS_ENABLE_OPENMP)
#if KOKKOS_VERSION < 40000
  auto& own = Kokkos::Impl::t_openmp_instance;
  static auto* shared = own;
  if (own != nullptr) shared = own;
  if (shared == nullptr)
    throw Error("call admit_host_thread first on the thread that started Kokkos");
  own = shared;
#endif
  // A new thread has OpenMP's default, by which the BLAS would take the cores of other ranks.
  thread_local bool is_new = true;
  if (std::exchange(is_new, false)) omp_set_num_threads(Kokkos::OpenMP().concurrency());
#endif
}

}  // namespace

void admit_host_thread() {
#if defined(LYTIKOS_GPU)
  compat::check(LYTIKOS_GPU(SetDevice)(device_number()));
#endif
  join_openmp_pool();
}

CurrentDeviceGuard::CurrentDeviceGuard() : device_(chosen_device()) {}

CurrentDeviceGuard::~CurrentDeviceGuard() {  // NOLINT(modernize-use-equals-default)
#if defined(LYTIKOS_GPU)
  if (device_) static_cast<void>(LYTIKOS_GPU(SetDevice)(*device_));
#endif
}

}  // namespace lytikos
