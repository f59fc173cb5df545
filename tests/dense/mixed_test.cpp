#include <lytikos/dense/mixed.hpp>

#include "tests/dense/fixture.hpp"

namespace lytikos::test {
namespace {

template <class Scalar>
class DenseMixed : public testing::Test {
 protected:
  static constexpr Index n = 60;

  /// Whatever way it takes, the answer must pass the check of a double-precision solve.
  static RefinedReport solve(Factorization kind, const ProcessGrid& grid, const Whole& a,
                             double scale_of_b = 1) {
    Whole b = scale_of_b * random_matrix(n, 3, is_complex<Scalar>, 5);
    for (Index i = 0; i < n; ++i) b(i, 1) = 0;
    const auto matrix = spread<Scalar>(grid, a, {16});
    auto x = spread<Scalar>(grid, b, {16});
    MixedSolver<Scalar> solver(Exec(), kind, matrix);
    RefinedReport report = solver.solve(Exec(), x);
    EXPECT_TRUE(report);
    EXPECT_LT(solve_error(a, collect(x), b), 30 * unit_roundoff<double>);
    EXPECT_EQ(collect(matrix).entries, a.entries);
    return report;
  }

  static void for_each_setting(const std::function<void(Factorization, const ProcessGrid&)>& body) {
    for (const Factorization kind : both_factorizations) {
      SCOPED_TRACE(name_of(kind));
      const auto with_kind = [&](const ProcessGrid& grid) { body(kind, grid); };
      on_grid({1, 1}, {}, with_kind);
      on_grid({2, 2}, staged_in_pieces, with_kind);
    }
  }
};
using WideScalars = testing::Types<double, Kokkos::complex<double>>;
TYPED_TEST_SUITE(DenseMixed, WideScalars, );

TYPED_TEST(DenseMixed, ReachesDoublePrecisionAtEveryCondition) {
  this->for_each_setting([&](Factorization kind, const ProcessGrid& grid) {
    for (const double condition : {1e1, 1e3, 1e6, 1e8, 1e10, 1e12, 1e14}) {
      SCOPED_TRACE(condition);
      const RefinedReport report = this->solve(
          kind, grid, conditioned_matrix(kind, this->n, is_complex<TypeParam>, condition));
      if (condition <= 1e3) {
        EXPECT_EQ(report.fallback, "");
        EXPECT_GT(report.refinements, 0);
      } else if (condition == 1e14) {
        EXPECT_NE(report.fallback, "");
      }
    }
  });
}

TYPED_TEST(DenseMixed, TurnsToGmresWhereRefinementStalls) {
  const Whole a = conditioned_matrix(Factorization::lu, this->n, is_complex<TypeParam>, 1e11,
                                     Spectrum::one_small);
  on_grid({2, 2}, {}, [&](const ProcessGrid& grid) {
    const RefinedReport report = this->solve(Factorization::lu, grid, a);
    EXPECT_GT(report.gmres_steps, 0);
    EXPECT_EQ(report.fallback, "");
  });
}

TYPED_TEST(DenseMixed, TakesEntriesBeyondTheRangeOfSinglePrecision) {
  this->for_each_setting([&](Factorization kind, const ProcessGrid& grid) {
    Whole a = conditioned_matrix(kind, this->n, is_complex<TypeParam>, 10);
    EXPECT_EQ(this->solve(kind, grid, 1e200 * a, 1e250).fallback, "");
    EXPECT_EQ(this->solve(kind, grid, 1e-200 * a, 1e-100).fallback, "");
    for (Index i = 0; i < this->n; ++i) {
      a(i, 7) *= 1e-60;
      a(7, i) *= 1e-60;
    }
    EXPECT_EQ(this->solve(kind, grid, a).fallback, "");
  });
}

TYPED_TEST(DenseMixed, GivesTheDeterminantAndACorrectCondition) {
  this->for_each_setting([&](Factorization kind, const ProcessGrid& grid) {
    for (const double condition : {10.0, 1e12}) {
      const Whole a = 1e50 * conditioned_matrix(kind, this->n, is_complex<TypeParam>, condition,
                                                Spectrum::one_small);
      const Oracle oracle(a);
      const auto matrix = spread<TypeParam>(grid, a, {16});
      MixedSolver<TypeParam> solver(Exec(), kind, matrix);
      const double ratio = solver.reciprocal_condition(Exec()) / oracle.reciprocal_condition;
      EXPECT_GT(ratio, 0.9);
      EXPECT_LT(ratio, 10);
      EXPECT_NEAR(solver.log_determinant(), oracle.log_determinant, 0.05);
    }
  });
}

}  // namespace
}  // namespace lytikos::test
