// Scaling rows and columns so that all are alike in size. All calls are collective, and wait.
#pragma once

#include <vector>

#include <lytikos/dense/matrix.hpp>
#include <lytikos/dense/options.hpp>

namespace lytikos {

/// The diagonals of R and C, on every rank. They are powers of two, so R A C is not rounded. Both
/// are empty where A is best left as it is.
struct Equilibration {
  std::vector<double> rows;
  std::vector<double> columns;

  explicit operator bool() const { return !rows.empty(); }
};

/// For LU it brings the sums of moduli in all rows and columns near 1. For Cholesky R = C, and it
/// does so with the diagonal. It leaves a matrix whose lines are within a factor of 16 and of a
/// moderate size, and one that has a line of zeros or is not finite.
template <class Scalar, class Exec>
Equilibration find_equilibration(const Exec& exec, Factorization kind,
                                 const MatrixOn<Scalar, Exec>& a);

/// a = diag(rows) a diag(columns), where no factors stand for ones. So A x = b is solved by
/// scaling A with R and C, b with R, and the solution of that system with C.
template <class Scalar, class Exec>
void rescale(const Exec& exec, const std::vector<double>& rows, MatrixOn<Scalar, Exec>& a,
             const std::vector<double>& columns = {});

}  // namespace lytikos
