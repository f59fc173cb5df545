// Kokkos Kernels' sparse product under one signature. Its headers are slow, so one file includes
// this.
#pragma once

#include <KokkosSparse_CrsMatrix.hpp>
#include <KokkosSparse_spmv.hpp>

#include <lytikos/core/memory.hpp>

#include "core/internal/compat/default_instance.hpp"

namespace lytikos::compat {

/// With the index types that cuSPARSE and rocSPARSE take.
template <class Scalar, class Exec>
using CrsMatrix =
    KokkosSparse::CrsMatrix<Scalar, int, Kokkos::Device<Exec, typename Exec::memory_space>, void,
                            int>;

/// y = A x, with what a vendor's library prepares for the matrix kept from product to product.
template <class Scalar, class Exec>
class SparseProduct {
 public:
  using Matrix = CrsMatrix<Scalar, Exec>;
  using In = Array<const Scalar, Exec>;
  using Out = Array<Scalar, Exec>;

  explicit SparseProduct(Matrix a) : a_(std::move(a)) {}

  void operator()(const Exec& exec, const In& x, const Out& y) const {
    const Scalar one(1), zero(0);
#if defined(KOKKOSKERNELS_VERSION) && KOKKOSKERNELS_VERSION >= 40300
    KokkosSparse::spmv(exec, &handle_, "N", one, a_, x, zero, y);
#elif defined(KOKKOSKERNELS_VERSION) && KOKKOSKERNELS_VERSION >= 40200
    KokkosSparse::spmv(exec, "N", one, a_, x, zero, y);
#else
    on_default_instance(exec, [&] { KokkosSparse::spmv("N", one, a_, x, zero, y); });
#endif
  }

 private:
  Matrix a_;
#if defined(KOKKOSKERNELS_VERSION) && KOKKOSKERNELS_VERSION >= 40300
  mutable KokkosSparse::SPMVHandle<Exec, Matrix, In, Out> handle_;
#endif
};

}  // namespace lytikos::compat
