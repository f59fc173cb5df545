#include <lytikos/dense/multiply.hpp>
#include <lytikos/dense/refined.hpp>

#include "tests/dense/fixture.hpp"
#include "tests/harness/refusal.hpp"

namespace lytikos::test {
namespace {

template <class Scalar>
class DenseRefined : public testing::Test {
 protected:
  static constexpr Index n = 40;

  /// Small whole numbers, so that A x is exact in any precision.
  static Whole integers(Index rows, Index columns, unsigned seed) {
    Whole a = random_matrix(rows, columns, is_complex<Scalar>, seed);
    for (Complex& x : a.entries) x = {std::round(4 * x.real()), std::round(4 * x.imag())};
    return a;
  }

  /// Powers of two from all over the range that Scalar can spare.
  static double wild(Index i) {
    return std::ldexp(1, (i * i * 7 % 11 - 5) * (is_single<Scalar> ? 4 : 30));
  }

  static void on_two_grids(const std::function<void(const ProcessGrid&)>& body) {
    on_grid({1, 1}, {}, body);
    on_grid({2, 3}, staged_in_pieces, body);
  }
};
TYPED_TEST_SUITE(DenseRefined, AllScalars, );

TYPED_TEST(DenseRefined, ScalingCostsNoDigitsAndTheBoundsHold) {
  constexpr Index n = TestFixture::n;
  constexpr double roundoff = unit_roundoff<TypeParam>;
  this->on_two_grids([&](const ProcessGrid& grid) {
    for (const Factorization kind : both_factorizations) {
      Whole a = this->integers(n, n, 1), exact = this->integers(n, 3, 2);
      if (kind == Factorization::cholesky) a = a * with_op(Op::adjoint, a);
      for (Index i = 0; i < n; ++i) a(i, i) += 50;
      const double log_determinant = Oracle(a).log_determinant;
      const auto right = [&](Index j) { return this->wild(kind == Factorization::lu ? j + 3 : j); };
      Whole b = a * exact;
      double log_scales = 0;
      for (Index i = 0; i < n; ++i) {
        log_scales += std::log(this->wild(i) * right(i));
        for (Index j = 0; j < n; ++j) a(i, j) *= this->wild(i) * right(j);
        for (Index j = 0; j < 3; ++j) b(i, j) *= this->wild(i), exact(i, j) /= right(i);
      }
      for (const bool mixed : {false, !is_single<TypeParam>}) {
        SCOPED_TRACE(testing::Message() << name_of(kind) << ", mixed " << mixed);
        const auto matrix = spread<TypeParam>(grid, a, {4});
        auto x = spread<TypeParam>(grid, b, {4});
        RefinedSolver<TypeParam> solver(Exec(), kind, matrix, {{}, mixed});
        const RefinedReport report = solver.solve(Exec(), x);
        EXPECT_TRUE(report);
        EXPECT_EQ(report.fallback, "");
        const Whole found = collect(x);
        for (Index j = 0; j < 3; ++j) {
          double error = 0, size = 0;
          for (Index i = 0; i < n; ++i) {
            EXPECT_LT(std::abs(found(i, j) - exact(i, j)) * right(i), 500 * roundoff);
            error = std::max(error, std::abs(found(i, j) - exact(i, j)));
            size = std::max(size, std::abs(found(i, j)));
          }
          EXPECT_LE(error / size, report.forward_errors.at(j));
          EXPECT_LT(report.forward_errors.at(j), 1e4 * roundoff);
          EXPECT_LT(report.backward_errors.at(j), 4 * roundoff);
        }
        EXPECT_GT(solver.scaled_reciprocal_condition(Exec()), 1e-4);
        EXPECT_LT(solver.reciprocal_condition(Exec()), roundoff);
        EXPECT_NEAR(solver.log_determinant(), log_determinant + log_scales, 1e-3);
      }
    }
  });
}

TYPED_TEST(DenseRefined, ASystemWithoutASolutionIsSingularAndOneWithManyIsNot) {
  constexpr Index n = TestFixture::n;
  Whole a(n, n), consistent(n, 1), inconsistent(n, 1);  // a chain of springs with free ends
  for (Index i = 0; i + 1 < n; ++i) {
    const double spring = 1 + 0.37 * std::sin(double(i));
    a(i, i) += spring, a(i + 1, i + 1) += spring, a(i, i + 1) = a(i + 1, i) = -spring;
  }
  a(0, 0) *= 1 + 8 * unit_roundoff<TypeParam>;  // so that no pivot is exactly zero
  consistent(0, 0) = inconsistent(0, 0) = 1;
  consistent(n - 1, 0) = -1;
  this->on_two_grids([&](const ProcessGrid& grid) {
    for (const bool in_place : {false, true}) {
      auto matrix = spread<TypeParam>(grid, a, {4});
      using Solver = RefinedSolver<TypeParam>;
      Solver solver = in_place ? Solver(Exec(), Factorization::lu, matrix, InPlace{})
                               : Solver(Exec(), Factorization::lu, matrix);
      EXPECT_TRUE(solver);
      auto b = spread<TypeParam>(grid, inconsistent, {4});
      const Failure failure = solver.solve(Exec(), b).failure;
      EXPECT_EQ(failure.status, Status::singular);
      EXPECT_EQ(failure.column, n - 1);
      b = spread<TypeParam>(grid, consistent, {4});
      EXPECT_TRUE(solver.solve(Exec(), b));
      EXPECT_LT(solver.scaled_reciprocal_condition(Exec()), unit_roundoff<TypeParam>);
    }
  });
}

TYPED_TEST(DenseRefined, ProductsWithModuliMatchTheEntries) {
  const Whole a = this->integers(23, 23, 3), x = this->integers(23, 2, 4);
  this->on_two_grids([&](const ProcessGrid& grid) {
    for (const Structure structure : {Structure::general, Structure::hermitian}) {
      Whole moduli = in_full(structure, a);
      for (Complex& entry : moduli.entries) entry = std::abs(entry);
      for (const Op op : all_ops) {
        auto y = spread<TypeParam>(grid, x, {10});
        multiply<TypeParam>(Exec(), spread<TypeParam>(grid, a, {10}), y, y,
                            {1, 0, structure, op, Kernels::automatic, true});
        EXPECT_LT(one_norm(collect(y) - with_op(op, moduli) * x), 1e5 * unit_roundoff<TypeParam>);
      }
    }
  });
}

TYPED_TEST(DenseRefined, AnInverseInOtherStorageLeavesTransposedSolves) {
  constexpr Index n = TestFixture::n;
  this->on_two_grids([&](const ProcessGrid& grid) {
    const Whole plain = good_matrix<TypeParam>(Factorization::lu, n),
                exact = this->integers(n, 2, 5);
    Whole scales = identity(n);
    for (Index i = 0; i < n; ++i) scales(i, i) = this->wild(i);
    const Whole a = scales * plain;
    auto matrix = spread<TypeParam>(grid, a, {4});
    RefinedSolver<TypeParam> solver(Exec(), Factorization::lu, matrix, InPlace{});
    EXPECT_FALSE(solver.is_nearly_singular(Exec()));
    const double limit = 1e5 * unit_roundoff<TypeParam>;
    const auto report = solver.inverse(Exec(), DenseMatrix<TypeParam>(matrix.distribution()));
    EXPECT_TRUE(report && one_norm(collect(*report.inverse) * a - identity(n)) < limit);
    for (const Op op : {Op::transpose, Op::adjoint}) {
      auto x = spread<TypeParam>(grid, with_op(op, plain) * exact, {4});
      EXPECT_TRUE(solver.solve(Exec(), x, op));
      EXPECT_LT(one_norm(scales * collect(x) - exact), limit * one_norm(exact));
    }
  });
}

TEST(DenseRefinedLimits, GrowthInPlaceIsInaccurate) {
  on_grid({2, 1}, {}, [](const ProcessGrid& grid) {
    constexpr Index n = 70;
    Whole wilkinson = identity(n);
    for (Index i = 0; i < n; ++i) {
      wilkinson(i, n - 1) = 1;
      for (Index j = 0; j < i; ++j) wilkinson(i, j) = -0.99;  // so that no pivots tie
    }
    auto a = spread<double>(grid, wilkinson, {8}),
         b = spread<double>(grid, random_matrix(n, 1, false), {8});
    RefinedSolver<double> solver(Exec(), Factorization::lu, a, InPlace{});
    EXPECT_EQ(solver.solve(Exec(), b).failure.status, Status::inaccurate);
  });
}

TEST(DenseRefinedLimits, AFallbackThatIsNotAllowedIsRefused) {
  on_grid({1, 2}, {}, [](const ProcessGrid& grid) {
    const auto a =
        spread<double>(grid, conditioned_matrix(Factorization::lu, 150, false, 1e14), {8});
    auto b = spread<double>(grid, random_matrix(150, 1, false), {8});
    expect_refusal<OutOfMemory>("no room for a double-precision factor", [&] {
      return RefinedSolver<double>(Exec(), Factorization::lu, a, {{}, true, false})
          .solve(Exec(), b);
    });
  });
}

TEST(DenseRefinedLimits, EquilibrationByHandLeavesWhatIsAlike) {
  on_grid({2, 2}, {}, [](const ProcessGrid& grid) {
    Whole whole = good_matrix<double>(Factorization::lu, 9);
    EXPECT_FALSE(
        find_equilibration<double>(Exec(), Factorization::lu, spread<double>(grid, whole, {2})));
    for (Index i = 0; i < 9; ++i) whole(i, 4) *= 1e20;
    auto a = spread<double>(grid, whole, {2});
    const Equilibration scales = find_equilibration<double>(Exec(), Factorization::lu, a);
    EXPECT_EQ(scales.rows, std::vector<double>(9, 1));
    rescale<double>(Exec(), scales.rows, a, scales.columns);
    EXPECT_LT(one_norm(collect(a)), 2);
    expect_refusal("a factor for each row", [&] { rescale<double>(Exec(), {1, 2}, a); });
  });
}

TEST(DenseForeignFactors, BadPivotsAreRefused) {
  on_grid({2, 1}, {}, [](const ProcessGrid& grid) {
    const auto solve_with = [&](const std::vector<Index>& pivots) {
      DenseMatrix<double> b(grid, 3, 1, {1});
      Factor<double>(Factorization::lu, {grid, 3, 3, {1}}, {{}, 1, 0, pivots}).solve(Exec(), b);
    };
    expect_refusal("count from 0", [&] { solve_with({1, 2, 3}); });
    expect_refusal("all 3 pivots", [&] { solve_with({0, 1}); });
    expect_refusal("no pivots", [&] { solve_with({}); });
  });
}

}  // namespace
}  // namespace lytikos::test
