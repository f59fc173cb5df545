// CUDA and HIP spell their runtime calls alike.
#pragma once

#include <lytikos/core/compat/spaces.hpp>
#include <lytikos/core/error.hpp>

#if defined(KOKKOS_ENABLE_CUDA)
#define LYTIKOS_GPU(name) cuda##name
#elif defined(KOKKOS_ENABLE_HIP)
#define LYTIKOS_GPU(name) hip##name
#endif

namespace lytikos::compat {

/// The option with which Kokkos was built to allocate from the device's memory pool, if it was.
constexpr const char* pool_allocation_option =
#if defined(KOKKOS_ENABLE_CUDA) && defined(KOKKOS_ENABLE_IMPL_CUDA_MALLOC_ASYNC)
#define LYTIKOS_POOL_ALLOCATION
    "Kokkos_ENABLE_IMPL_CUDA_MALLOC_ASYNC";
#elif defined(KOKKOS_ENABLE_HIP) && defined(KOKKOS_ENABLE_IMPL_HIP_MALLOC_ASYNC)
#define LYTIKOS_POOL_ALLOCATION
    "Kokkos_ENABLE_IMPL_HIP_MALLOC_ASYNC";
#else
    "";
#endif

#if defined(KOKKOS_ENABLE_CUDA)
using DeviceProperties = cudaDeviceProp;
inline cudaStream_t stream_of(const DefaultExecution& exec) { return exec.cuda_stream(); }
#elif defined(KOKKOS_ENABLE_HIP)
using DeviceProperties = hipDeviceProp_t;
inline hipStream_t stream_of(const DefaultExecution& exec) { return exec.hip_stream(); }
#elif defined(KOKKOS_ENABLE_SYCL)
inline sycl::queue stream_of(const DefaultExecution& exec) { return exec.sycl_queue(); }
#endif

#if defined(LYTIKOS_GPU)
inline void check(LYTIKOS_GPU(Error_t) error) {
  if (error != LYTIKOS_GPU(Success)) throw Error(LYTIKOS_GPU(GetErrorString)(error));
}
#endif

}  // namespace lytikos::compat
