// The matrix product on one rank, which does nearly all the work of the dense solvers.
#pragma once

#include <string>

#include <lytikos/dense/options.hpp>
#include <lytikos/dense/tile.hpp>

namespace lytikos {

/// Queues c = alpha op(a) op(b) + beta c on `exec`, for tiles in this rank's memory. The call uses
/// the vendor's BLAS if there is one, and Kokkos Kernels otherwise. It does not check the shapes.
/// If the inner dimension is zero, `c` is left unchanged, so `beta` must then be 1.
template <class Scalar, class Exec>
void gemm(const Exec& exec, Op op_a, Op op_b, double alpha, Tile<Scalar> a, Tile<Scalar> b,
          double beta, Tile<Scalar> c);

/// Queues c = op(a) op(b) on `exec` for each product of a batch. `a`, `b` and `c` are the tiles of
/// the first product, and `batch` locates the others. cuBLAS and rocBLAS take the whole batch in
/// one call.
template <class Scalar, class Exec>
void gemm_batch(const Exec& exec, Op op_a, Op op_b, Tile<Scalar> a, Tile<Scalar> b, Tile<Scalar> c,
                Batch batch);

/// Returns whether the vendor's BLAS can form a complex product from three real ones.
template <class Scalar, class Exec>
bool has_gemm3m(const Exec& exec);

/// The library that local products use, as `trace_gemm` reports it.
struct GemmPath {
  /// Whether Lytikos or Kokkos Kernels was built with a vendor's BLAS for this execution space.
  bool vendor_available;
  /// The library that the traced product reached, such as "CUBLAS". It is empty if the product
  /// reached no vendor's library.
  std::string vendor;
};

/// Runs a small product and reports which library computed it. The call replaces the callbacks of
/// Kokkos Tools while the product runs, and then restores them.
template <class Scalar, class Exec>
GemmPath trace_gemm(const Exec& exec);

/// The names of the libraries that `Kernels::vendor` calls. A name is empty if the build found no
/// such library.
struct VendorLibraries {
  /// The BLAS library, such as "CUBLAS".
  std::string blas;
  /// The LAPACK library, such as "CUSOLVER".
  std::string lapack;
};

/// Returns the vendor's libraries for the GPU if `device` is true, and for the host otherwise.
VendorLibraries vendor_libraries(bool device);

}  // namespace lytikos
