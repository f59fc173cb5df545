// Norms of distributed matrices. They are equal on every rank.
#pragma once

#include <vector>

#include <lytikos/dense/matrix.hpp>

namespace lytikos {

/// The matrix norms that `norm` and `measure` compute.
enum class Norm {
  /// The largest sum of moduli in a column.
  one,
  /// The largest sum of moduli in a row.
  infinity,
  /// The 1-norm, which equals the infinity norm, of a Hermitian matrix whose lower triangle is
  /// stored.
  hermitian,
  /// The same for a symmetric matrix, whose diagonal may be complex.
  symmetric
};

/// The norm of a matrix, and the place of its first NaN or infinity.
struct Measurement {
  /// The norm, or NaN if an entry is not finite.
  double norm;
  /// The first column that holds a NaN or an infinity, or -1 if none does. For `Norm::infinity` it
  /// is the first such row.
  Index first_not_finite;
};

/// Returns the norm `kind` of `a`, and where `a` is first not finite. For `Norm::hermitian` it
/// throws `InvalidArgument` unless the matrix and its blocks are square. The call is collective.
template <class Scalar, class Exec>
Measurement measure(const Exec& exec, const MatrixOn<Scalar, Exec>& a, Norm kind);

/// Returns the norm `kind` of `a`, or NaN if an entry is not finite. For `Norm::hermitian` it
/// throws `InvalidArgument` unless the matrix and its blocks are square. The call is collective.
template <class Scalar, class Exec>
double norm(const Exec& exec, const MatrixOn<Scalar, Exec>& a, Norm kind) {
  return measure<Scalar>(exec, a, kind).norm;
}

/// Returns the largest modulus in each column of `x`, for all columns on every rank. A column that
/// holds a NaN or an infinity gives NaN. The call is collective.
template <class Scalar, class Exec>
std::vector<double> column_maxima(const Exec& exec, const MatrixOn<Scalar, Exec>& x);

}  // namespace lytikos
