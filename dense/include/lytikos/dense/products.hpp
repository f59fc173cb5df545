// The level-3 BLAS products for distributed matrices.
//
// All matrices of a call must be on one process grid, but their blockings may differ. The matrix
// that is written must share no entry with the others, though all may be views of one matrix.
#pragma once

#include <lytikos/dense/algebra.hpp>
#include <lytikos/dense/gemm.hpp>
#include <lytikos/dense/triangle.hpp>

namespace lytikos {

/// The options of the distributed `gemm`, `herk` and `trmm`.
struct GemmOptions {
  /// The kernels that compute the local products. `Kernels::vendor` makes the call throw
  /// `InvalidArgument` in a build without a vendor's library.
  Kernels kernels = Kernels::automatic;
  /// Whether a complex product may use three real products instead of four. See
  /// `FactorOptions::gemm3m`.
  bool gemm3m = false;
};

/// Computes C = alpha op(A) op(B) + beta C for distributed matrices, whose blockings may differ. A
/// zero `beta` ignores what C held.
///
/// Throws `InvalidArgument` if the shapes do not match, if the matrices are not on one process
/// grid, or if C shares entries with A or B. The call is collective and waits for its work.
template <class Scalar, class Exec>
void gemm(const Exec& exec, Op op_a, Op op_b, Coefficient<Scalar> alpha,
          const MatrixOn<Scalar, Exec>& a, const MatrixOn<Scalar, Exec>& b,
          Coefficient<Scalar> beta, MatrixOn<Scalar, Exec>& c, const GemmOptions& options = {});

/// Computes the lower triangle of C = alpha op(A) op(A)ᴴ + beta C, and makes its diagonal real. A
/// zero `beta` ignores what C held. `make_hermitian` can fill the upper triangle afterwards.
///
/// Throws `InvalidArgument` if the shapes do not match, if the matrices are not on one process grid
/// or share entries, or if `op` is `Op::transpose` for a complex matrix. The call is collective and
/// waits for its work.
template <class Scalar, class Exec>
void herk(const Exec& exec, Op op, double alpha, const MatrixOn<Scalar, Exec>& a, double beta,
          MatrixOn<Scalar, Exec>& c, const GemmOptions& options = {});

/// Computes the lower triangle of C = alpha op(A) op(A)ᵀ + beta C. All else is as for `herk`, but a
/// complex matrix takes `Op::plain` or `Op::transpose`.
template <class Scalar, class Exec>
void syrk(const Exec& exec, Op op, Coefficient<Scalar> alpha, const MatrixOn<Scalar, Exec>& a,
          Coefficient<Scalar> beta, MatrixOn<Scalar, Exec>& c, const GemmOptions& options = {});

/// Computes B = alpha op(T) B for `Side::left`, or B = alpha B op(T) for `Side::right`. T is the
/// part of the square matrix `t` that `triangle` selects.
///
/// Throws `InvalidArgument` if the shapes do not match, or if the matrices are not on one process
/// grid or share entries. The call is collective and waits for its work.
template <class Scalar, class Exec>
void trmm(const Exec& exec, Side side, Triangle triangle, Op op, Coefficient<Scalar> alpha,
          const MatrixOn<Scalar, Exec>& t, MatrixOn<Scalar, Exec>& b,
          const GemmOptions& options = {});

}  // namespace lytikos
