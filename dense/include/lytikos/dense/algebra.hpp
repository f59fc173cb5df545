// Transposes, sums, scaling, diagonals and traces. All calls are collective, and wait. Where a call
// takes two matrices, they are on the same ranks, in any grid and blocking.
#pragma once

#include <vector>

#include <lytikos/dense/matrix.hpp>
#include <lytikos/dense/options.hpp>

namespace lytikos {

/// Scalar itself, for an argument that takes its type from the matrices, so that 1 or 0.5 will do.
template <class Scalar>
using Coefficient = std::enable_if_t<true, Scalar>;

/// A new matrix op(A), on the grid of A and in blocks of its size. Op::plain gives a copy.
template <class Scalar, class Exec>
MatrixOn<Scalar, Exec> transpose(const Exec& exec, const MatrixOn<Scalar, Exec>& a,
                                 Op op = Op::transpose);

/// B = alpha op(A) + beta B. A zero ignores what it multiplies.
template <class Scalar, class Exec>
void add(const Exec& exec, Op op, Coefficient<Scalar> alpha, const MatrixOn<Scalar, Exec>& a,
         Coefficient<Scalar> beta, MatrixOn<Scalar, Exec>& b);

/// A = alpha A. A zero alpha ignores what A held.
template <class Scalar, class Exec>
void scale(const Exec& exec, Coefficient<Scalar> alpha, MatrixOn<Scalar, Exec>& a);

/// Sets what lies above the diagonal to the mirror image of what lies below, and the diagonal to
/// its real part. So it completes what herk leaves.
template <class Scalar, class Exec>
void make_hermitian(const Exec& exec, MatrixOn<Scalar, Exec>& a);

/// On the host of every rank.
template <class Scalar, class Exec>
std::vector<Scalar> diagonal(const Exec& exec, const MatrixOn<Scalar, Exec>& a);

/// Adds to each entry of the diagonal its one of `values`, all of which every rank gives.
template <class Scalar, class Exec>
void add_to_diagonal(const Exec& exec, const std::vector<Scalar>& values,
                     MatrixOn<Scalar, Exec>& a);

template <class Scalar, class Exec>
Scalar trace(const Exec& exec, const MatrixOn<Scalar, Exec>& a);

/// The trace of Aᴴ B, in one pass over both. Unless they are distributed alike, it copies A.
template <class Scalar, class Exec>
Scalar dot(const Exec& exec, const MatrixOn<Scalar, Exec>& a, const MatrixOn<Scalar, Exec>& b);

}  // namespace lytikos
