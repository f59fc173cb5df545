#include "tests/dense/reference.hpp"

#include <algorithm>
#include <cmath>
#include <random>

extern "C" {
void zgetrf_(const int* m, const int* n, void* a, const int* lda, int* pivots, int* info);
void zgetri_(const int* n, void* a, const int* lda, const int* pivots, void* work,
             const int* length, int* info);
}

namespace lytikos::test {
namespace {

template <class Entry>
Whole tabulate(Index rows, Index columns, const Entry& entry) {
  Whole a(rows, columns);
  for (Index j = 0; j < columns; ++j) {
    for (Index i = 0; i < rows; ++i) a(i, j) = entry(i, j);
  }
  return a;
}

Whole column_of(const Whole& a, Index j) {
  return tabulate(a.rows, 1, [&](Index i, Index) { return a(i, j); });
}

/// By Gram and Schmidt, twice over.
Whole random_unitary(Index n, bool complex, unsigned seed) {
  Whole q = random_matrix(n, n, complex, seed);
  for (Index pass = 0; pass < 2 * n; ++pass) {
    for (Index j = pass / 2, k = 0; k <= j; ++k) {
      Complex dot = 0;
      for (Index i = 0; i < n; ++i) dot += std::conj(q(i, k)) * q(i, j);
      for (Index i = 0; i < n; ++i) {
        q(i, j) = k < j ? q(i, j) - dot * q(i, k) : q(i, j) / std::sqrt(dot.real());
      }
    }
  }
  return q;
}

/// Keeps NaN, as std::max does not.
double worse(double a, double b) { return a < b || std::isnan(b) ? b : a; }

}  // namespace

Whole operator*(const Whole& a, const Whole& b) {
  Whole c(a.rows, b.columns);
  for (Index j = 0; j < c.columns; ++j) {
    for (Index k = 0; k < a.columns; ++k) {
      for (Index i = 0; i < c.rows; ++i) c(i, j) += a(i, k) * b(k, j);
    }
  }
  return c;
}

Whole operator*(Complex scale, Whole a) {
  for (Complex& entry : a.entries) entry *= scale;
  return a;
}

Whole operator-(Whole a, const Whole& b) {
  for (std::size_t i = 0; i < a.entries.size(); ++i) a.entries[i] -= b.entries[i];
  return a;
}

Whole with_op(Op op, const Whole& a) {
  if (op == Op::plain) return a;
  return tabulate(a.columns, a.rows, [&](Index i, Index j) {
    return op == Op::adjoint ? std::conj(a(j, i)) : a(j, i);
  });
}

Whole in_full(Structure structure, const Whole& a) {
  if (structure == Structure::general) return a;
  return tabulate(a.rows, std::min(a.rows, a.columns), [&](Index i, Index j) -> Complex {
    if (i > j) return a(i, j);
    if (structure == Structure::hermitian) return i == j ? a(i, i).real() : std::conj(a(j, i));
    if (structure == Structure::symmetric) return a(j, i);
    return i < j ? 0 : structure == Structure::lower ? a(i, i) : 1;
  });
}

Whole in_full(Triangle triangle, const Whole& a) {
  const Op op = is_lower(triangle) ? Op::plain : Op::transpose;
  return with_op(op, in_full(has_unit_diagonal(triangle) ? Structure::unit_lower : Structure::lower,
                             with_op(op, a)));
}

Whole identity(Index n) { return in_full(Structure::unit_lower, Whole(n, n)); }

Whole part_of(const Whole& a, Range rows, Range columns) {
  Whole part(rows.size(), columns.size());
  for (Index j = 0; j < part.columns; ++j) {
    for (Index i = 0; i < part.rows; ++i) part(i, j) = a(rows.begin + i, columns.begin + j);
  }
  return part;
}

Whole upper_part(const Whole& a) {
  return tabulate(std::min(a.rows, a.columns), a.columns,
                  [&](Index i, Index j) { return i <= j ? a(i, j) : 0; });
}

double one_norm(const Whole& a) {
  double norm = 0;
  for (Index j = 0; j < a.columns; ++j) {
    double sum = 0;
    for (Index i = 0; i < a.rows; ++i) sum += std::abs(a(i, j));
    norm = worse(norm, sum);
  }
  return norm;
}

Whole random_matrix(Index rows, Index columns, bool complex, unsigned seed) {
  std::mt19937 generator(seed);
  const auto draw = [&] { return static_cast<double>(generator() >> 8) * 0x1p-23 - 1; };
  return tabulate(rows, columns, [&](Index, Index) {
    return Complex{draw(), complex ? draw() : 0};
  });
}

Whole conditioned_matrix(Factorization kind, Index n, bool complex, double condition,
                         Spectrum spectrum) {
  const Whole u = random_unitary(n, complex, 2);
  const Whole v = kind == Factorization::lu ? random_unitary(n, complex, 3) : u;
  const Whole scaled = tabulate(n, n, [&](Index i, Index j) {
    const double place = double(j) / double(std::max<Index>(n - 1, 1));
    return u(i, j) *
           std::pow(condition, spectrum == Spectrum::geometric ? -place : -std::floor(place));
  });
  return in_full(kind == Factorization::lu ? Structure::general : Structure::hermitian,
                 scaled * with_op(Op::adjoint, v));
}

std::vector<MatrixCase> lapack_cases(Factorization kind, Index n, bool complex, double epsilon,
                                     double smallest) {
  const bool lu = kind == Factorization::lu;
  const Whole plain = conditioned_matrix(kind, n, complex, 2);
  const auto banded = [&](Index below, Index above) {
    return tabulate(n, n, [&](Index i, Index j) {
      return i == j ? plain(i, j) + 2.0 : i - j <= below && j - i <= above ? plain(i, j) : 0;
    });
  };
  const auto without = [&](Range zero) {
    return tabulate(n, n, [&](Index i, Index j) {
      return zero.contains(j) || (!lu && zero.contains(i)) ? 0 : plain(i, j);
    });
  };
  std::vector<MatrixCase> cases{
      {"diagonal", banded(0, 0)},
      {"condition 2", plain},
      {"first column zero", without({0, 1}), 0},
      {"last column zero", without({n - 1, n}), n - 1},
      {"later half zero", without({n / 2, n}), n / 2},
      {"condition sqrt(0.1/eps)", conditioned_matrix(kind, n, complex, std::sqrt(0.1 / epsilon))},
      {"condition 0.1/eps", conditioned_matrix(kind, n, complex, 0.1 / epsilon)},
      {"near underflow", smallest / epsilon / 4 * plain},
      {"near overflow", 4 * epsilon / smallest * plain}};
  if (lu) {
    cases.push_back({"upper triangular", banded(0, n)});
    cases.push_back({"lower triangular", banded(n, 0)});
    cases.push_back({"random", random_matrix(n, n, complex)});
  }
  return cases;
}

Oracle::Oracle(const Whole& a) {
  Whole lu = a;
  const auto m = static_cast<int>(a.rows), n = static_cast<int>(a.columns);
  std::vector<int> swaps(std::min(m, n));
  int info = 0;
  zgetrf_(&m, &n, lu.entries.data(), &m, swaps.data(), &info);
  for (Index i = 0; i < std::min(m, n); ++i) {
    pivots.push_back(swaps[i] - 1);
    log_determinant += std::log(std::abs(lu(i, i)));
  }
  if (m != n) return;
  std::vector<Complex> work(n);
  zgetri_(&n, lu.entries.data(), &n, swaps.data(), work.data(), &n, &info);
  reciprocal_condition = 1 / one_norm(a) / one_norm(lu);
}

double factor_error(Factorization kind, const Whole& a, const Whole& factors,
                    const std::vector<Index>& pivots) {
  const bool lu = kind == Factorization::lu;
  const Whole lower = in_full(lu ? Structure::unit_lower : Structure::lower, factors);
  Whole permuted = a;
  for (Index i = 0; i < static_cast<Index>(pivots.size()); ++i) {
    for (Index j = 0; j < a.columns; ++j) std::swap(permuted(i, j), permuted(pivots[i], j));
  }
  const Whole product = lower * (lu ? upper_part(factors) : with_op(Op::adjoint, lower));
  return one_norm(product - permuted) / one_norm(a) / double(a.columns);
}

double solve_error(const Whole& a, const Whole& x, const Whole& b) {
  const Whole residual = b - a * x;
  const double norm = one_norm(a);
  double worst = 0;
  for (Index j = 0; j < b.columns; ++j) {
    const double size = one_norm(column_of(residual, j));
    worst = worse(worst, size == 0 ? 0 : size / norm / one_norm(column_of(x, j)));
  }
  return worst;
}

}  // namespace lytikos::test
