#include <lytikos/core/compat/host_thread.hpp>
#include <lytikos/core/error.hpp>

#include "core/src/compat/runtime.hpp"

namespace lytikos {

void admit_host_thread() {
#if defined(KOKKOS_ENABLE_CUDA)
  compat::check(cudaSetDevice(Kokkos::Cuda().cuda_device()));
#elif defined(KOKKOS_ENABLE_HIP)
  compat::check(hipSetDevice(Kokkos::DefaultExecutionSpace().hip_device()));
#endif
#if defined(KOKKOS_ENABLE_OPENMP) && KOKKOS_VERSION < 40000
  if (!Kokkos::OpenMP::impl_is_initialized())
    throw Error("the OpenMP backend of a Kokkos before 4.0 serves only the thread that started it");
#endif
}

}  // namespace lytikos
