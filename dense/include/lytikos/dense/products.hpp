// The BLAS' products, for distributed matrices. All calls are collective, and wait.
//
// The matrices are on one process grid, and may differ in their blocking. The one that is written
// shares no entry with the others, though all may be views of one matrix. A zero beta ignores what
// it held.
#pragma once

#include <lytikos/dense/algebra.hpp>
#include <lytikos/dense/gemm.hpp>
#include <lytikos/dense/triangle.hpp>

namespace lytikos {

/// As in FactorOptions.
struct GemmOptions {
  Kernels kernels = Kernels::automatic;
  bool gemm3m = false;
};

/// C = alpha op(A) op(B) + beta C.
template <class Scalar, class Exec>
void gemm(const Exec& exec, Op op_a, Op op_b, Coefficient<Scalar> alpha,
          const MatrixOn<Scalar, Exec>& a, const MatrixOn<Scalar, Exec>& b,
          Coefficient<Scalar> beta, MatrixOn<Scalar, Exec>& c, const GemmOptions& options = {});

/// C = alpha op(A) op(A)ᴴ + beta C, in the lower triangle, whose diagonal becomes real. For a
/// complex matrix `op` is not Op::transpose.
template <class Scalar, class Exec>
void herk(const Exec& exec, Op op, double alpha, const MatrixOn<Scalar, Exec>& a, double beta,
          MatrixOn<Scalar, Exec>& c, const GemmOptions& options = {});

/// B = alpha op(T) B, or B = alpha B op(T), for the triangle T of `t`.
template <class Scalar, class Exec>
void trmm(const Exec& exec, Side side, Triangle triangle, Op op, Coefficient<Scalar> alpha,
          const MatrixOn<Scalar, Exec>& t, MatrixOn<Scalar, Exec>& b,
          const GemmOptions& options = {});

}  // namespace lytikos
