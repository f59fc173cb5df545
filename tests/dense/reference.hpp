// Small matrices that every rank holds whole, in complex double whatever the scalar under test.
#pragma once

#include <complex>
#include <string>
#include <vector>

#include <lytikos/dense/triangle.hpp>

namespace lytikos::test {

using Complex = std::complex<double>;

struct Whole {
  Whole(Index rows, Index columns) : rows(rows), columns(columns), entries(rows * columns) {}

  Complex& operator()(Index i, Index j) { return entries[i + j * rows]; }
  const Complex& operator()(Index i, Index j) const { return entries[i + j * rows]; }

  Index rows;
  Index columns;
  std::vector<Complex> entries;
};

Whole operator*(const Whole& a, const Whole& b);
Whole operator*(Complex scale, Whole a);
Whole operator-(Whole a, const Whole& b);
Whole with_op(Op op, const Whole& a);
/// The matrix that the entries of `a` stand for.
Whole in_full(Structure structure, const Whole& a);
Whole in_full(Triangle triangle, const Whole& a);
Whole identity(Index n);
Whole part_of(const Whole& a, Range rows, Range columns);
Whole upper_part(const Whole& a);
/// NaN if an entry is.
double one_norm(const Whole& a);

Whole random_matrix(Index rows, Index columns, bool complex, unsigned seed = 1);

enum class Spectrum { geometric, one_small };
/// With singular values from 1 down to 1 / condition; Hermitian positive definite for Cholesky.
Whole conditioned_matrix(Factorization kind, Index n, bool complex, double condition,
                         Spectrum spectrum = Spectrum::geometric);

struct MatrixCase {
  std::string name;
  Whole matrix;
  Index failing_column = -1;
};

/// The types of matrix that LAPACK tests its factorizations with.
std::vector<MatrixCase> lapack_cases(Factorization kind, Index n, bool complex, double epsilon,
                                     double smallest);

/// What LAPACK makes of a matrix.
struct Oracle {
  explicit Oracle(const Whole& a);

  std::vector<Index> pivots;
  double log_determinant = 0;
  /// From the inverse; square matrices only.
  double reciprocal_condition = 0;
};

/// LAPACK's test ratios, times epsilon. They pass below 30 epsilon.
double factor_error(Factorization kind, const Whole& a, const Whole& factors,
                    const std::vector<Index>& pivots);
double solve_error(const Whole& a, const Whole& x, const Whole& b);

}  // namespace lytikos::test
