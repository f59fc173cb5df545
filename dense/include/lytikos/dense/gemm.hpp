// The local product that does nearly all the work of the dense solvers.
#pragma once

#include <string>

#include <lytikos/dense/options.hpp>
#include <lytikos/dense/tile.hpp>

namespace lytikos {

/// Queues c = alpha op(a) op(b) + beta c, by the vendor's BLAS or else through Kokkos Kernels. With
/// no inner dimension, beta must be 1.
template <class Scalar, class Exec>
void gemm(const Exec& exec, Op op_a, Op op_b, double alpha, Tile<Scalar> a, Tile<Scalar> b,
          double beta, Tile<Scalar> c);

/// Queues c = op(a) op(b) for each product of a batch whose first tiles these are. cuBLAS and
/// rocBLAS take the whole batch in one call.
template <class Scalar, class Exec>
void gemm_batch(const Exec& exec, Op op_a, Op op_b, Tile<Scalar> a, Tile<Scalar> b, Tile<Scalar> c,
                Batch batch);

/// Whether the vendor's BLAS can form a complex product from three real ones.
template <class Scalar, class Exec>
bool has_gemm3m(const Exec& exec);

struct GemmPath {
  /// Whether Lytikos or Kokkos Kernels was built with a vendor's BLAS for this execution space.
  bool vendor_available;
  /// The library that a product was seen to reach, such as "CUBLAS"; empty if it reached none.
  std::string vendor;
};

/// Watches a small product through Kokkos Tools, whose callbacks it then restores.
template <class Scalar, class Exec>
GemmPath trace_gemm(const Exec& exec);

/// The libraries that Kernels::vendor calls, such as "CUBLAS" and "CUSOLVER"; empty without any.
struct VendorLibraries {
  std::string blas;
  std::string lapack;
};
VendorLibraries vendor_libraries(bool device);

}  // namespace lytikos
