// Kokkos Kernels' sparse product under one signature. Its headers are slow, so one file includes
// this.
#pragma once

#include <KokkosSparse_CrsMatrix.hpp>
#include <KokkosSparse_spmv.hpp>

#include "core/src/compat/default_instance.hpp"

namespace lytikos::compat {

/// With the index types that cuSPARSE and rocSPARSE take.
template <class Scalar, class Exec>
using CrsMatrix =
    KokkosSparse::CrsMatrix<Scalar, int, Kokkos::Device<Exec, typename Exec::memory_space>, void,
                            int>;

/// y = A x.
template <class Exec, class Matrix, class In, class Out>
void spmv(const Exec& exec, const Matrix& a, const In& x, const Out& y) {
  const typename Out::value_type one(1), zero(0);
#if defined(KOKKOSKERNELS_VERSION) && KOKKOSKERNELS_VERSION >= 40200
  KokkosSparse::spmv(exec, "N", one, a, x, zero, y);
#else
  on_default_instance(exec, [&] { KokkosSparse::spmv("N", one, a, x, zero, y); });
#endif
}

}  // namespace lytikos::compat
