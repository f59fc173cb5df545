#include "tests/dense/fixture.hpp"
#include "tests/harness/tools.hpp"

namespace lytikos::test {
namespace {

template <class Scalar>
class DenseFactor : public testing::Test {};
TYPED_TEST_SUITE(DenseFactor, AllScalars, );

TYPED_TEST(DenseFactor, MeetsLapackRatiosOnLapackMatrices) {
  using Scalar = TypeParam;
  for (const Factorization kind : both_factorizations) {
    const auto cases =
        lapack_cases(kind, 23, is_complex<Scalar>, unit_roundoff<Scalar>, smallest_normal<Scalar>);
    on_each_grid([&](const ProcessGrid& grid) {
      for (const MatrixCase& given : cases) {
        SCOPED_TRACE(given.name);
        const Whole a = rounded<Scalar>(given.matrix);
        if (given.failing_column < 0) {
          expect_solved<Scalar>(kind, grid, a, {5});
          continue;
        }
        const Failure failure = factor_of(kind, spread<Scalar>(grid, a, {5})).failure();
        EXPECT_EQ(failure.column, given.failing_column);
        EXPECT_EQ(failure.status,
                  kind == Factorization::lu ? Status::singular : Status::not_positive_definite);
      }
    });
  }
}

TYPED_TEST(DenseFactor, SolvesWithRaggedAndEmptyBlocks) {
  using Scalar = TypeParam;
  on_each_grid([](const ProcessGrid& grid) {
    const Blocking shifted{4, grid.rows() - 1, grid.columns() - 1};
    for (const Factorization kind : both_factorizations) {
      for (const Index n : {0, 1, 3})
        expect_solved<Scalar>(kind, grid, good_matrix<Scalar>(kind, n), {4});
      expect_solved<Scalar>(kind, grid, good_matrix<Scalar>(kind, 7), {1}, {}, 0);
      expect_solved<Scalar>(kind, grid, good_matrix<Scalar>(kind, 13), shifted, {}, 70);
    }
  });
}

TYPED_TEST(DenseFactor, RecursesWithinWideBlocksInBothKernelShapes) {
  using Scalar = TypeParam;
  for (const bool device_shape : {false, true}) {
    if (device_shape && is_device<Exec>) continue;
    const ForceDeviceShape shape(device_shape);
    for (const GridShape grid_shape : {GridShape{1, 1}, {1, 2}, {2, 1}}) {
      on_grid(grid_shape, {}, [&](const ProcessGrid& grid) {
        for (const Factorization kind : both_factorizations) {
          expect_solved<Scalar>(kind, grid, good_matrix<Scalar>(kind, 301), {75});
          FactorOptions recursive;
          recursive.kernels = Kernels::portable;
          recursive.panel = PanelStrategy::columns;
          const Observer observer;
          expect_solved<Scalar>(kind, grid, good_matrix<Scalar>(kind, 301), {75}, recursive);
          EXPECT_EQ(observer.kernels.count("lytikos::sum_columns") == 1,
                    device_shape || is_device<Exec>);
        }
      });
    }
  }
}

TYPED_TEST(DenseFactor, DividesByPivotsTooSmallToInvert) {
  using Scalar = TypeParam;
  const double tiny = smallest_normal<Scalar> / 64;
  Whole a(2, 2);
  a.entries = {tiny / 2, tiny, 1, 1};
  on_grid({2, 1}, {}, [&](const ProcessGrid& grid) {
    const auto factor = lu(Exec(), spread<Scalar>(grid, a, {1}));
    EXPECT_TRUE(factor);
    EXPECT_EQ(collect(factor.matrix()).entries, (std::vector<Complex>{tiny, 0.5, 1, 0.5}));
  });
}

TYPED_TEST(DenseFactor, SolvesASystemOfSubnormalNumbersWithAnyKernels) {
  using Scalar = TypeParam;
  const double tiny = smallest_normal<Scalar> / 64;
  Whole a(2, 2), b(2, 2);
  a.entries = b.entries = {tiny, 2 * tiny, 2 * tiny, 2 * tiny};
  on_grid({1, 1}, {}, [&](const ProcessGrid& grid) {
    for (const Kernels kernels : all_kernels()) {
      FactorOptions options;
      options.kernels = kernels;
      auto x = spread<Scalar>(grid, b, {2});
      lu(Exec(), spread<Scalar>(grid, a, {2}), options).solve(Exec(), x);
      EXPECT_EQ(collect(x).entries, (std::vector<Complex>{1, 0, 0, 1}));
    }
  });
}

TEST(DenseLu, ChoosesLapacksPivotsOnAnyShape) {
  using Scalar = Kokkos::complex<double>;
  on_each_grid([](const ProcessGrid& grid) {
    for (const auto& [rows, columns] : {std::pair{10, 10}, {27, 10}, {10, 27}}) {
      const Whole a = random_matrix(rows, columns, true);
      for (const Pipeline pipeline : {Pipeline::lookahead, Pipeline::split}) {
        FactorOptions options;
        options.pipeline = pipeline;
        const auto factor = lu(Exec(), spread<Scalar>(grid, a, {4}), options);
        EXPECT_EQ(factor.pivots(), Oracle(a).pivots);
        EXPECT_LT(factor_error(Factorization::lu, a, collect(factor.matrix()), factor.pivots()),
                  30 * unit_roundoff<Scalar>);
      }
    }
  });
}

TEST(DenseLu, OurKernelsGiveTiesToTheLowestRow) {
  FactorOptions options;
  if (is_device<Exec>) options.kernels = Kernels::portable;
  const Index n = 600;  // more rows than one team or one thread takes
  Whole a(n, 1);
  for (const Index i : {5, 6, 9, 300, 599}) a(i, 0) = i == 5 ? -2 : 2;
  for (const bool device_shape : {false, true}) {
    const ForceDeviceShape shape(device_shape);
    on_each_grid([&](const ProcessGrid& grid) {
      EXPECT_EQ(lu(Exec(), spread<double>(grid, a, {2}), options).pivots(), std::vector<Index>{5});
    });
  }
}

TEST(DenseCholesky, NeitherReadsNorWritesAboveTheDiagonal) {
  using Scalar = Kokkos::complex<double>;
  const Whole a = good_matrix<Scalar>(Factorization::cholesky, 150);
  Whole stored = a;
  for (Index j = 0; j < a.rows; ++j) {
    for (Index i = 0; i < j; ++i) stored(i, j) = (i + j) % 2 == 0 ? NAN : 7;
    stored(j, j) += Complex(0, 3);
  }
  on_each_grid([&](const ProcessGrid& grid) {
    const auto factor = cholesky(Exec(), spread<Scalar>(grid, stored, {40}));
    const Whole factors = collect(factor.matrix());
    Index changed = 0;
    for (Index j = 0; j < a.rows; ++j) {
      for (Index i = 1 - j % 2; i < j; i += 2) changed += factors(i, j) != 7.0 ? 1 : 0;
    }
    EXPECT_EQ(changed, 0);
    EXPECT_NEAR(factor.norm(), one_norm(a), 1e-12);
    if (grid.all().rank() != 0) return;
    EXPECT_LT(factor_error(Factorization::cholesky, a, factors, {}), 30 * unit_roundoff<Scalar>);
  });
}

}  // namespace
}  // namespace lytikos::test
