// Carries whole matrices to and from the grid, and checks a factorization on them.
#pragma once

#include <lytikos/dense/cholesky.hpp>
#include <lytikos/dense/gemm.hpp>
#include <lytikos/dense/host_copy.hpp>
#include <lytikos/dense/lu.hpp>

#include "tests/dense/reference.hpp"
#include "tests/harness/ranks.hpp"

namespace lytikos::test {

using AllScalars = testing::Types<float, double, Kokkos::complex<float>, Kokkos::complex<double>>;
inline constexpr std::array both_factorizations{Factorization::lu, Factorization::cholesky};
inline constexpr std::array all_ops{Op::plain, Op::transpose, Op::adjoint};
inline constexpr std::array all_triangles{Triangle::lower, Triangle::unit_lower, Triangle::upper,
                                          Triangle::unit_upper};

inline bool has_vendor_kernels() { return !vendor_libraries(is_device<Exec>).blas.empty(); }

/// Those that this build has.
inline std::vector<Kernels> all_kernels() {
  if (!has_vendor_kernels()) return {Kernels::portable};
  return {Kernels::automatic, Kernels::vendor, Kernels::portable};
}

inline const char* name_of(Factorization kind) {
  return kind == Factorization::lu ? "LU" : "Cholesky";
}

/// What `a` becomes in the precision of Scalar.
template <class Scalar>
Whole rounded(Whole a) {
  for (Complex& x : a.entries) {
    const volatile Real<Scalar> re = x.real(), im = x.imag();  // or GCC 12 drops the rounding
    x = {re, im};
  }
  return a;
}

template <class Scalar>
void assign(DenseMatrix<Scalar>& matrix, const Whole& a) {
  const Distribution& layout = matrix.distribution();
  load_strips(Exec(), matrix, [&](Range columns, Tile<Scalar> strip) {
    for (Index j = 0; j < strip.columns; ++j) {
      for (Index i = 0; i < strip.rows; ++i) {
        const Complex x = a(layout.rows().global(i), layout.columns().global(columns.begin + j));
        strip(i, j) = make_scalar<Scalar>(x.real(), x.imag());
      }
    }
  });
}

template <class Scalar>
DenseMatrix<Scalar> spread(const ProcessGrid& grid, const Whole& a, Blocking blocking) {
  DenseMatrix<Scalar> matrix(grid, a.rows, a.columns, blocking);
  assign(matrix, a);
  return matrix;
}

/// On every rank.
template <class Scalar>
Whole collect(const DenseMatrix<Scalar>& matrix) {
  const Distribution& layout = matrix.distribution();
  Whole a(matrix.rows(), matrix.columns());
  store_strips(Exec(), matrix, [&](Range columns, Tile<Scalar> strip) {
    for (Index j = 0; j < strip.columns; ++j) {
      for (Index i = 0; i < strip.rows; ++i) {
        a(layout.rows().global(i), layout.columns().global(columns.begin + j)) = {
            real_part(strip(i, j)), imaginary_part(strip(i, j))};
      }
    }
  });
  matrix.grid().all().sum(reinterpret_cast<double*>(a.entries.data()), 2 * a.rows * a.columns);
  return a;
}

template <class Scalar>
Factor<Scalar> factor_of(Factorization kind, DenseMatrix<Scalar>&& a,
                         const FactorOptions& options = {}) {
  return Factor<Scalar>::of(Exec(), kind, std::move(a), options);
}

/// A matrix that the factorization succeeds on; LU's needs pivoting.
template <class Scalar>
Whole good_matrix(Factorization kind, Index n) {
  Whole a = random_matrix(n, n, is_complex<Scalar>);
  if (kind == Factorization::lu) return a;
  for (Index i = 0; i < n; ++i) a(i, i) += 4 * std::sqrt(double(n));
  return rounded<Scalar>(in_full(Structure::hermitian, a));
}

/// Factors, solves, and holds both to LAPACK's ratios.
template <class Scalar>
void expect_solved(Factorization kind, const ProcessGrid& grid, const Whole& a, Blocking blocking,
                   const FactorOptions& options = {}, Index right_hand_sides = 3) {
  SCOPED_TRACE(testing::Message() << name_of(kind) << ", n " << a.rows << ", block "
                                  << blocking.block);
  const auto factor = factor_of(kind, spread<Scalar>(grid, a, blocking), options);
  EXPECT_TRUE(factor) << to_string(factor.failure().status) << " " << factor.failure().column;
  if (!factor) return;
  const Whole b =
      rounded<Scalar>(a * random_matrix(a.rows, right_hand_sides, is_complex<Scalar>, 7));
  auto x = spread<Scalar>(grid, b, blocking);
  factor.solve(Exec(), x);
  const Whole factors = collect(factor.matrix()), solution = collect(x);
  if (grid.all().rank() != 0 || a.rows == 0) return;
  EXPECT_LT(factor_error(kind, a, factors, factor.pivots()), 30 * unit_roundoff<Scalar>);
  EXPECT_LT(solve_error(a, solution, b), 30 * unit_roundoff<Scalar>);
}

}  // namespace lytikos::test
