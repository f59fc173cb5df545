// Kokkos Kernels' GEMM and GEMV under one signature each. Their headers are slow, so few files
// include this.
#pragma once

#include <KokkosBlas2_gemv.hpp>
#include <KokkosBlas3_gemm.hpp>

#include "core/internal/compat/default_instance.hpp"

namespace lytikos::compat {

/// Whether Kokkos Kernels was built with a vendor's BLAS for the memory of Exec.
template <class Exec>
constexpr bool built_with_vendor_blas() {
#if defined(KOKKOSKERNELS_ENABLE_TPL_CUBLAS) || defined(KOKKOSKERNELS_ENABLE_TPL_ROCBLAS)
  constexpr bool on_device = true;
#else
  constexpr bool on_device = false;
#endif
#if defined(KOKKOSKERNELS_ENABLE_TPL_BLAS)
  constexpr bool on_host = true;
#else
  constexpr bool on_host = false;
#endif
  return is_device<Exec> ? on_device : on_host;
}

/// Kokkos Kernels has one rocBLAS handle for all instances, and a handle has one workspace.
#if defined(KOKKOSKERNELS_ENABLE_TPL_ROCBLAS)
constexpr bool products_share_a_workspace = true;
#else
constexpr bool products_share_a_workspace = false;
#endif

#if defined(KOKKOSKERNELS_VERSION)

template <class Exec, class... Arguments>
void gemm(const Exec& exec, const Arguments&... arguments) {
  KokkosBlas::gemm(exec, arguments...);
}

template <class Exec, class... Arguments>
void gemv(const Exec& exec, const Arguments&... arguments) {
  KokkosBlas::gemv(exec, arguments...);
}

#else  // Before 3.6 they run on the default instance, which may not be the caller's.

template <class Exec, class... Arguments>
void gemm(const Exec& exec, const Arguments&... arguments) {
  on_default_instance(exec, [&] { KokkosBlas::gemm(arguments...); });
}

template <class Exec, class... Arguments>
void gemv(const Exec& exec, const Arguments&... arguments) {
  on_default_instance(exec, [&] { KokkosBlas::gemv(arguments...); });
}

#endif

}  // namespace lytikos::compat
