// The execution and memory spaces of this build, under names that hold from Kokkos 3.4 to 5.
#pragma once

#include <Kokkos_Core.hpp>

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP) || defined(KOKKOS_ENABLE_SYCL)
#define LYTIKOS_HAS_DEVICE
#endif

namespace lytikos {

/// Kokkos's default execution space, which is the GPU in a GPU build.
using DefaultExecution = Kokkos::DefaultExecutionSpace;

/// The memory space of `DefaultExecution`.
using DefaultMemory = DefaultExecution::memory_space;

/// Kokkos's default execution space on the host.
using HostExecution = Kokkos::DefaultHostExecutionSpace;

/// The host memory space that a GPU can copy to and from asynchronously.
#if KOKKOS_VERSION >= 40000
using PinnedMemory = Kokkos::SharedHostPinnedSpace;
#elif defined(KOKKOS_ENABLE_CUDA)
using PinnedMemory = Kokkos::CudaHostPinnedSpace;
#elif defined(KOKKOS_ENABLE_HIP)
using PinnedMemory = Kokkos::Experimental::HIPHostPinnedSpace;
#else
using PinnedMemory = Kokkos::HostSpace;
#endif

/// Whether the execution or memory space `Space` belongs to a GPU, even if the host can also read
/// its memory. Work in such a space is asynchronous.
template <class Space>
constexpr bool is_device = !std::is_same_v<typename Space::memory_space, Kokkos::HostSpace> &&
                           !std::is_same_v<typename Space::memory_space, PinnedMemory>;

/// The host memory space for data that is exchanged with `Exec`: pinned memory for a GPU, and
/// ordinary memory otherwise.
template <class Exec>
using StagingMemory = std::conditional_t<is_device<Exec>, PinnedMemory, Kokkos::HostSpace>;

}  // namespace lytikos

// The spaces and scalars for which the library instantiates its templates.
#ifdef LYTIKOS_HAS_DEVICE
#define LYTIKOS_FOR_EACH_SPACE(DO) DO(DefaultExecution) DO(HostExecution)
#define LYTIKOS_WITH_EACH_SPACE(DO, Scalar) DO(Scalar, DefaultExecution) DO(Scalar, HostExecution)
#else
#define LYTIKOS_FOR_EACH_SPACE(DO) DO(DefaultExecution)
#define LYTIKOS_WITH_EACH_SPACE(DO, Scalar) DO(Scalar, DefaultExecution)
#endif

#define LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(DO)        \
  LYTIKOS_WITH_EACH_SPACE(DO, Kokkos::complex<float>) \
  LYTIKOS_WITH_EACH_SPACE(DO, Kokkos::complex<double>)

#define LYTIKOS_FOR_EACH_DOUBLE_AND_SPACE(DO) \
  LYTIKOS_WITH_EACH_SPACE(DO, double) LYTIKOS_WITH_EACH_SPACE(DO, Kokkos::complex<double>)

#define LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(DO) \
  LYTIKOS_WITH_EACH_SPACE(DO, float)          \
  LYTIKOS_WITH_EACH_SPACE(DO, double)         \
  LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(DO)

/// Marks the following host loop as having independent iterations, so that it can be vectorized.
#if defined(__clang__) || defined(__CUDA_ARCH__)
#define LYTIKOS_INDEPENDENT
#else
#define LYTIKOS_INDEPENDENT _Pragma("GCC ivdep")
#endif
