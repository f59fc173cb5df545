// Scales the rows and columns of a matrix so that all have about the same size.
#pragma once

#include <vector>

#include <lytikos/dense/matrix.hpp>
#include <lytikos/dense/options.hpp>

namespace lytikos {

/// The diagonal scalings R and C of an equilibrated matrix R A C. Every rank holds both in full.
/// The factors are powers of two, so scaling causes no rounding. Both lists are empty if A is best
/// left unscaled.
struct Equilibration {
  /// The diagonal of R: one factor for each row.
  std::vector<double> rows;
  /// The diagonal of C: one factor for each column.
  std::vector<double> columns;

  /// Returns whether there is any scaling to apply.
  explicit operator bool() const { return !rows.empty(); }
};

/// Returns the scaling that prepares the square matrix `a` for the factorization `kind`. For LU the
/// scaling brings the sum of moduli in every row and column near 1. For Cholesky R = C, and the
/// scaling brings the diagonal near 1.
///
/// The result is empty if those sizes are already moderate and within a factor of 16 of each other.
/// It is also empty if one of them is zero or NaN, as for a row of zeros or one that is not finite.
///
/// Throws `InvalidArgument` unless the matrix and its blocks are square. The call is collective and
/// waits for its work.
template <class Scalar, class Exec>
Equilibration find_equilibration(const Exec& exec, Factorization kind,
                                 const MatrixOn<Scalar, Exec>& a);

/// Computes A = diag(`rows`) A diag(`columns`). Every rank passes both lists in full, and an empty
/// list stands for ones. To solve A x = b, scale A with R and C, scale b with R, and scale the
/// solution of that system with C.
///
/// Throws `InvalidArgument` if a list has the wrong length. The call is collective and waits for
/// its work.
template <class Scalar, class Exec>
void rescale(const Exec& exec, const std::vector<double>& rows, MatrixOn<Scalar, Exec>& a,
             const std::vector<double>& columns = {});

}  // namespace lytikos
