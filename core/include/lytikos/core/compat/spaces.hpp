// The execution and memory spaces of this build, under names that hold from Kokkos 3.4 to 5.
#pragma once

#include <Kokkos_Core.hpp>

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP) || defined(KOKKOS_ENABLE_SYCL)
#define LYTIKOS_HAS_DEVICE
#endif

namespace lytikos {

using DefaultExecution = Kokkos::DefaultExecutionSpace;
using DefaultMemory = DefaultExecution::memory_space;
using HostExecution = Kokkos::DefaultHostExecutionSpace;

/// Host memory that a device copies to and from asynchronously.
#if KOKKOS_VERSION >= 40000
using PinnedMemory = Kokkos::SharedHostPinnedSpace;
#elif defined(KOKKOS_ENABLE_CUDA)
using PinnedMemory = Kokkos::CudaHostPinnedSpace;
#elif defined(KOKKOS_ENABLE_HIP)
using PinnedMemory = Kokkos::Experimental::HIPHostPinnedSpace;
#else
using PinnedMemory = Kokkos::HostSpace;
#endif

/// Whether an execution or memory space is a device's, even if the host could read it too. Work
/// there is asynchronous.
template <class Space>
constexpr bool is_device = !std::is_same_v<typename Space::memory_space, Kokkos::HostSpace> &&
                           !std::is_same_v<typename Space::memory_space, PinnedMemory>;

/// Where the host keeps what it exchanges with Exec.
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

/// Goes before a host loop whose iterations do not depend on each other, so that it vectorizes.
#if defined(__clang__) || defined(__CUDA_ARCH__)
#define LYTIKOS_INDEPENDENT
#else
#define LYTIKOS_INDEPENDENT _Pragma("GCC ivdep")
#endif
