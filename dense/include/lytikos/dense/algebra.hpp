// Transposes, sums, scaling, diagonals and traces of distributed matrices. A call that takes two
// matrices needs both on the same ranks, but their process grids and blockings may differ.
#pragma once

#include <vector>

#include <lytikos/dense/matrix.hpp>
#include <lytikos/dense/options.hpp>

namespace lytikos {

/// The type of a scalar argument such as `alpha`. It is `Scalar` itself, but the compiler deduces
/// it from the matrices, so a literal such as 1 or 0.5 is accepted.
template <class Scalar>
using Coefficient = std::enable_if_t<true, Scalar>;

/// Returns op(A) as a new matrix, on the process grid of A and with the block size of A.
/// `Op::plain` gives a copy. Throws `OutOfMemory` if the result does not fit. The call is
/// collective and waits for its work.
template <class Scalar, class Exec>
MatrixOn<Scalar, Exec> transpose(const Exec& exec, const MatrixOn<Scalar, Exec>& a,
                                 Op op = Op::transpose);

/// Computes B = alpha op(A) + beta B. A matrix whose coefficient is zero is ignored, even if it
/// holds NaNs. A and B must be on the same ranks, in any process grid and blocking.
///
/// Throws `InvalidArgument` if op(A) and B differ in shape or share entries. The call is collective
/// and waits for its work.
template <class Scalar, class Exec>
void add(const Exec& exec, Op op, Coefficient<Scalar> alpha, const MatrixOn<Scalar, Exec>& a,
         Coefficient<Scalar> beta, MatrixOn<Scalar, Exec>& b);

/// Computes A = alpha A. A zero `alpha` sets A to zero, even if it holds NaNs. The call is
/// collective and waits for its work.
template <class Scalar, class Exec>
void scale(const Exec& exec, Coefficient<Scalar> alpha, MatrixOn<Scalar, Exec>& a);

/// Makes `a` Hermitian by copying the conjugate of its lower triangle into its upper one and
/// dropping the imaginary part of its diagonal. This completes the result of `herk`.
///
/// Throws `InvalidArgument` unless the matrix and its blocks are square. The call is collective and
/// waits for its work.
template <class Scalar, class Exec>
void make_hermitian(const Exec& exec, MatrixOn<Scalar, Exec>& a);

/// Returns the whole diagonal of `a` in host memory, on every rank. The call is collective and
/// waits for its work.
template <class Scalar, class Exec>
std::vector<Scalar> diagonal(const Exec& exec, const MatrixOn<Scalar, Exec>& a);

/// Adds `values[i]` to the entry (i, i) of `a`. Every rank passes the whole list. Throws
/// `InvalidArgument` unless there is one value for each diagonal entry. The call is collective and
/// waits for its work.
template <class Scalar, class Exec>
void add_to_diagonal(const Exec& exec, const std::vector<Scalar>& values,
                     MatrixOn<Scalar, Exec>& a);

/// Returns the sum of the diagonal of `a` on every rank. Throws `InvalidArgument` if `a` is not
/// square. The call is collective and waits for its work.
template <class Scalar, class Exec>
Scalar trace(const Exec& exec, const MatrixOn<Scalar, Exec>& a);

/// Returns the Frobenius inner product, the trace of Aᴴ B, in one pass over both matrices. They
/// must be on the same ranks. If their distributions differ, the call makes a temporary copy of A.
///
/// Throws `InvalidArgument` if the shapes differ. The call is collective and waits for its work.
template <class Scalar, class Exec>
Scalar dot(const Exec& exec, const MatrixOn<Scalar, Exec>& a, const MatrixOn<Scalar, Exec>& b);

}  // namespace lytikos
