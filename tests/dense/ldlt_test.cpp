#include <lytikos/dense/ldlt.hpp>
#include <lytikos/dense/refined.hpp>

#include "tests/dense/fixture.hpp"

namespace lytikos::test {
namespace {

constexpr std::array both_symmetries{Factorization::ldlt, Factorization::ldlh};

Whole mirrored(Factorization kind, const Whole& lower) {
  return in_full(kind == Factorization::ldlt ? Structure::symmetric : Structure::hermitian, lower);
}

/// Matrices whose pivots must be sought. Each rule changes an entry of a random lower triangle.
std::vector<MatrixCase> indefinite_cases(Factorization kind, Index n, bool complex) {
  using Rule = std::function<Complex(Index, Index, Complex)>;
  const std::vector<std::pair<const char*, Rule>> rules{
      {"random", [](Index, Index, Complex x) { return x; }},
      {"zero diagonal", [](Index i, Index j, Complex x) { return i == j ? 0 : x; }},
      {"two zero blocks",
       [=](Index i, Index j, Complex x) { return i >= n / 2 && j < n / 2 ? x : 0; }},
      {"constraints first", [=](Index i, Index, Complex x) { return i < n / 3 ? 0 : x; }},
      {"tiny block first", [=](Index i, Index, Complex x) { return i < n / 2 ? 1e-9 * x : x; }},
      {"antidiagonal", [=](Index i, Index j, Complex x) { return i + j == n - 1 ? x + 3.0 : 0; }},
      {"rising", [=](Index i, Index j, Complex x) { return x * std::pow(1e5, 1.0 * (i + j) / n); }},
      {"signs", [](Index, Index, Complex x) { return x.real() > 0 ? 1 : -1; }}};
  std::vector<MatrixCase> cases;
  for (const auto& [name, rule] : rules) {
    Whole a = random_matrix(n, n, complex, cases.size());
    for (Index at = 0; at < n * n; ++at) a.entries[at] = rule(at % n, at / n, a.entries[at]);
    cases.push_back({name, mirrored(kind, a)});
  }
  return cases;
}

/// ‖P A Pᵀ − L D Lᵀ‖₁ / (n ‖A‖₁), from the factors as the manual says that they are packed.
double ldlt_error(Factorization kind, Whole a, const Whole& packed,
                  const std::vector<Index>& swaps) {
  const Index n = a.rows;
  const Op op = kind == Factorization::ldlt ? Op::transpose : Op::adjoint;
  Whole D(n, n);
  for (Index i = 0; i < n; ++i) {
    for (Index j = 0; j < n; ++j) std::swap(a(i, j), a(swaps[i], j));
    for (Index j = 0; j < n; ++j) std::swap(a(j, i), a(j, swaps[i]));
    for (Index j = i; j < std::min(i + 2, n); ++j) D(i, j) = packed(i, j);
  }
  const Whole L = in_full(Structure::unit_lower, packed);
  for (const Complex& entry : L.entries) EXPECT_LE(std::abs(entry), 10);
  return one_norm(a - L * mirrored(kind, with_op(op, D)) * with_op(op, L)) / (n * one_norm(a));
}

Whole with_nans_above(Whole a) {
  for (Index j = 0; j < a.columns; ++j) std::fill_n(&a(0, j), j, NAN);
  return a;
}

template <class Scalar>
void expect_ldlt(Factorization kind, const ProcessGrid& grid, const Whole& a, Blocking blocking) {
  const auto factor = factor_of(kind, spread<Scalar>(grid, with_nans_above(a), blocking));
  ASSERT_TRUE(factor) << to_string(factor.failure().status);
  const Whole packed = collect(factor.matrix());
  if (grid.all().rank() == 0 && a.rows > 0) {
    EXPECT_LT(ldlt_error(kind, a, packed, factor.pivots()), 30 * unit_roundoff<Scalar>);
    EXPECT_TRUE(a.rows < 3 || std::isnan(packed(0, 2).real()));
  }
  for (const Op op : all_ops) {
    const Whole b = rounded<Scalar>(random_matrix(a.rows, 3, is_complex<Scalar>, 7));
    auto x = spread<Scalar>(grid, b, blocking);
    factor.solve(Exec(), x, op);
    const Whole solution = collect(x);
    if (a.rows > 0) {
      EXPECT_LT(solve_error(with_op(op, a), solution, b), 30 * unit_roundoff<Scalar>);
    }
  }
}

template <class Scalar>
class DenseLdlt : public testing::Test {};
TYPED_TEST_SUITE(DenseLdlt, AllScalars, );

TYPED_TEST(DenseLdlt, MeetsLapackRatiosWherePivotsMustBeSought) {
  using Scalar = TypeParam;
  for (const Factorization kind : both_symmetries) {
    if (kind == Factorization::ldlh && !is_complex<Scalar>) continue;
    const auto cases = indefinite_cases(kind, 58, is_complex<Scalar>);
    on_each_grid([&](const ProcessGrid& grid) {
      Index block = 0;
      for (const MatrixCase& given : cases) {
        SCOPED_TRACE(given.name);
        expect_ldlt<Scalar>(kind, grid, rounded<Scalar>(given.matrix),
                            {1 + ++block % 3, grid.rows() - 1, 0});
      }
      for (const Index n : {0, 1, 2})
        expect_ldlt<Scalar>(
            kind, grid, rounded<Scalar>(indefinite_cases(kind, n, is_complex<Scalar>)[0].matrix),
            {4});
    });
  }
}

TYPED_TEST(DenseLdlt, TakesWideWindowsInBothKernelShapes) {
  using Scalar = TypeParam;
  const auto cases = indefinite_cases(Factorization::ldlh, 200, is_complex<Scalar>);
  for (const bool device_shape : {false, true}) {
    const ForceDeviceShape shape(device_shape);
    on_grid(device_shape ? GridShape{1, 1} : GridShape{1, 2}, {}, [&](const ProcessGrid& grid) {
      expect_ldlt<Scalar>(Factorization::ldlh, grid, rounded<Scalar>(cases[2].matrix), {50});
    });
  }
}

/// X Λ Xᴴ for a random X, where Λ has so many entries of −1, 0 and 1.
Whole with_inertia(const Inertia& inertia, bool complex) {
  const Index n = inertia.negative + inertia.zero + inertia.positive;
  const Whole X = conditioned_matrix(Factorization::lu, n, complex, 5);
  Whole signs(n, n);
  for (Index i = inertia.zero; i < n; ++i) signs(i, i) = i < n - inertia.positive ? -1 : 1;
  return in_full(Structure::hermitian, X * signs * with_op(Op::adjoint, X));
}

TYPED_TEST(DenseLdlt, GivesTheInertiaTheDeterminantAndTheInverse) {
  using Scalar = TypeParam;
  const Whole a = rounded<Scalar>(with_inertia({17, 0, 30}, is_complex<Scalar>));
  on_each_grid([&](const ProcessGrid& grid) {
    auto factor = ldlh<Scalar>(Exec(), spread<Scalar>(grid, a, {2}));
    EXPECT_EQ(factor.inertia(Exec()), (Inertia{17, 0, 30}));
    EXPECT_NEAR(factor.log_determinant(), Oracle(a).log_determinant, 3000 * unit_roundoff<Scalar>);
    const std::vector<Scalar> diagonal = factor.inverse_diagonal(Exec());
    const Whole inverse = collect(std::move(factor).inverse(Exec()));
    EXPECT_LT(one_norm(inverse * a - identity(47)), 3e4 * unit_roundoff<Scalar>);
    EXPECT_NEAR(real_part(diagonal[11]), inverse(11, 11).real(), 3e4 * unit_roundoff<Scalar>);
  });
}

TEST(DenseLdltOutcomes, ASingularMatrixHasZeroEigenvalues) {
  Whole empty_line = with_inertia({9, 0, 21}, false);
  for (Index i = 0; i < 30; ++i) empty_line(i, 4) = empty_line(4, i) = 0;
  on_each_grid([&](const ProcessGrid& grid) {
    const auto factor = ldlt<double>(Exec(), spread<double>(grid, empty_line, {1}));
    EXPECT_EQ(factor.failure().status, Status::singular);
    EXPECT_EQ(factor.failure().column, 4);
    EXPECT_EQ(factor.inertia(Exec()).value().zero, 1);

    const auto a = spread<double>(grid, with_inertia({9, 3, 18}, false), {2});
    for (const bool mixed : {false, true}) {
      RefinedSolver<double> solver(Exec(), Factorization::ldlt, a, {{}, mixed});
      EXPECT_EQ(solver.inertia(Exec()), (Inertia{9, 3, 18}));
      auto b = spread<double>(grid, random_matrix(30, 1, false), {2});
      EXPECT_EQ(solver.solve(Exec(), b).failure.status, Status::singular);
    }
  });
}

TEST(DenseLdltOutcomes, OverflowIsReportedAndTinyPivotsAreNot) {
  const Whole a = indefinite_cases(Factorization::ldlt, 40, false).back().matrix;
  on_grid({2, 2}, {}, [&](const ProcessGrid& grid) {
    EXPECT_EQ(ldlt<float>(Exec(), spread<float>(grid, 3e38 * a, {1})).failure().status,
              Status::not_finite);
    const auto tiny = ldlt<double>(Exec(), spread<double>(grid, 0x1p-1030 * a, {1}));
    EXPECT_NEAR(tiny.log_determinant(), Oracle(a).log_determinant - 40 * 1030 * std::log(2), 1e-6);
  });
}

TEST(DenseLdltOutcomes, ABadlyScaledSaddlePointIsSolvedInEveryRow) {
  using Scalar = Kokkos::complex<double>;
  for (const Factorization kind : both_symmetries) {
    Whole a = indefinite_cases(kind, 45, true)[3].matrix, x = random_matrix(45, 2, true, 3);
    const auto scale = [](Index i) { return std::pow(10.0, 7 * i % 41 - 20); };
    for (Index at = 0; at < 45 * 45; ++at) a.entries[at] *= scale(at % 45) * scale(at / 45);
    for (Index at = 0; at < 90; ++at) x.entries[at] /= scale(at % 45);
    on_grid({2, 3}, {}, [&](const ProcessGrid& grid) {
      const auto matrix = spread<Scalar>(grid, a, {3});
      EXPECT_EQ(indefinite_factorization_for<Scalar>(Exec(), matrix), kind);
      for (const bool mixed : {false, true}) {
        RefinedSolver<Scalar> solver(Exec(), kind, matrix, {{}, mixed});
        auto b = spread<Scalar>(grid, a * x, {3});
        const RefinedReport report = solver.solve(Exec(), b);
        EXPECT_TRUE(report && report.fallback.empty() && report.warnings.empty());
        EXPECT_EQ(solver.inertia(Exec()).has_value(), kind == Factorization::ldlh);
        const Whole error = collect(b) - x;
        for (Index i = 0; i < 45; ++i) EXPECT_LT(std::abs(error(i, 1)) * scale(i), 1e-11);
      }
    });
  }
}

}  // namespace
}  // namespace lytikos::test
