#include "dense/src/factorization.hpp"
#include "tests/dense/fixture.hpp"
#include "tests/harness/refusal.hpp"

namespace lytikos::test {
namespace {

FactorOptions with_panel(PanelStrategy panel, Pivoting pivoting = Pivoting::partial) {
  FactorOptions options;
  options.panel = panel;
  options.pivoting = pivoting;
  return options;
}

/// Hadamard's matrix: every search is a tie, and all arithmetic is exact.
Whole matrix_of_ties(Index n) {
  Whole a(n, n);
  for (Index j = 0; j < n; ++j) {
    for (Index i = 0; i < n; ++i) a(i, j) = __builtin_parityll(((5 * i + 3) % n) & j) != 0 ? -1 : 1;
  }
  return a;
}

TEST(DensePanel, EveryStrategyGivesLapacksPivotsOnTiesToo) {
  for (const GridShape shape : {GridShape{1, 1}, {3, 1}, {2, 2}}) {
    on_grid(shape, {}, [](const ProcessGrid& grid) {
      for (const bool ties : {true, false}) {
        const Whole a = ties ? matrix_of_ties(32) : random_matrix(37, 21, false);
        const std::vector<Index> lapacks = Oracle(a).pivots;
        for (const auto& [word, panel] : panel_setting.choices) {
          if (panel == PanelStrategy::whole && grid.all().size() > 1) continue;
          for (const Kernels kernels : all_kernels()) {
            // A GPU's library may break a tie in its own way.
            if (ties && is_device<Exec> && kernels != Kernels::portable) continue;
            FactorOptions options = with_panel(panel);
            options.kernels = kernels;
            const Blocking blocking{5, grid.rows() - 1, 0};
            EXPECT_EQ(lu(Exec(), spread<double>(grid, a, blocking), options).pivots(), lapacks)
                << word;
          }
        }
      }
    });
  }
}

TEST(DensePanel, ATournamentSolvesWithOtherPivots) {
  using Scalar = Kokkos::complex<double>;
  const Whole a = good_matrix<Scalar>(Factorization::lu, 131);
  for (const GridShape shape : {GridShape{2, 1}, {3, 2}, {5, 1}}) {
    on_grid(shape, {}, [&](const ProcessGrid& grid) {
      for (const PanelStrategy panel : {PanelStrategy::automatic, PanelStrategy::host}) {
        const FactorOptions options = with_panel(panel, Pivoting::tournament);
        expect_solved<Scalar>(Factorization::lu, grid, a, {20, 1, 0}, options);
        EXPECT_NE(lu(Exec(), spread<Scalar>(grid, a, {20}), options).pivots(), Oracle(a).pivots);
      }
    });
  }
}

TEST(DensePanel, ATournamentFindsPivotsAmongRanksThatHaveOnlyZeros) {
  constexpr Index n = 41;
  Whole permutation(n, n);
  for (Index j = 0; j < n; ++j) permutation((17 * j + 5) % n, j) = 1 + double(j);
  Whole singular = permutation;
  singular((17 * 22 + 5) % n, 22) = 0;
  const FactorOptions options = with_panel(PanelStrategy::automatic, Pivoting::tournament);
  on_grid({3, 1}, {}, [&](const ProcessGrid& grid) {
    expect_solved<double>(Factorization::lu, grid, permutation, {4}, options);
    const Failure failure = lu(Exec(), spread<double>(grid, singular, {4}), options).failure();
    EXPECT_EQ(std::pair(failure.status, failure.column), std::pair(Status::singular, Index{22}));
  });
}

TEST(DensePanel, RanksMayDifferOnlyInWhereTheyGoByColumns) {
  const Whole a = good_matrix<double>(Factorization::lu, 30);
  const ForceDeviceShape shape;
  on_grid({2, 1}, {}, [&](const ProcessGrid& grid) {
    const auto host_beside = [&](PanelStrategy other) {
      return with_panel(grid.my_row() == 0 ? PanelStrategy::host : other);
    };
    expect_solved<double>(Factorization::lu, grid, a, {4}, host_beside(PanelStrategy::device));
    auto matrix = spread<double>(grid, a, {4});
    const auto factor = [&](const FactorOptions& options) {
      return lu(Exec(), std::move(matrix), options);
    };
    expect_refusal("same on every rank",
                   [&] { return factor(host_beside(PanelStrategy::gathered)); });
    expect_refusal("only on one rank", [&] { return factor(with_panel(PanelStrategy::whole)); });
  });
}

TEST(DensePanel, TheWholeMatrixIsOneStep) {
  on_grid({1, 1}, {}, [](const ProcessGrid& grid) {
    for (const Factorization kind : both_factorizations) {
      int steps = 0;
      FactorOptions options = with_panel(PanelStrategy::whole);
      options.progress = [&](double) { ++steps; };
      expect_solved<double>(kind, grid, good_matrix<double>(kind, 70), {8}, options);
      EXPECT_EQ(steps, 1);
    }
  });
}

TEST(DensePlan, TheUserOverrulesTheMachineFileAndThatTheFormula) {
  Tuning tuning;
  tuning.lu = {4000, 77, Pipeline::chunked, PanelStrategy::whole, Kernels::portable};
  tuning.cholesky.panel = PanelStrategy::whole;
  on_grid({1, 1}, tuned(tuning), [](const ProcessGrid& grid) {
    const auto plan = [&](Index n, int ranks, const DensePlan& given = {}) {
      return plan_for(grid.all(), is_device<Exec>, {Factorization::lu, n}, ranks, given);
    };
    EXPECT_EQ(std::tuple(plan(4000, 1).block, plan(4000, 1).pipeline, plan(4000, 1).panel),
              std::tuple(77, Pipeline::chunked, PanelStrategy::whole));
    EXPECT_NE(plan(4000, 2).panel, PanelStrategy::whole);
    EXPECT_GT(plan(30000, 1).block, 77);
    EXPECT_EQ(plan(30000, 1).pipeline, Pipeline::chunked);
    EXPECT_EQ(plan(40000, 1).kernels, Kernels::automatic);
    const DenseJob too_large{Factorization::cholesky, 4'000'000};
    EXPECT_NE(plan_for(grid.all(), is_device<Exec>, too_large, 1).panel, PanelStrategy::whole);
    const DensePlan asked = plan(4000, 1, {{}, 50, Pipeline::none, PanelStrategy::host});
    EXPECT_EQ(std::tuple(asked.block, asked.pipeline, asked.panel),
              std::tuple(50, Pipeline::none, PanelStrategy::host));
    EXPECT_EQ(Distribution(grid, 3000, 1).rows().block, 77);

    int steps = 0;
    FactorOptions options;
    options.progress = [&](double) { ++steps; };
    expect_solved<double>(Factorization::lu, grid, good_matrix<double>(Factorization::lu, 30), {4},
                          options);
    EXPECT_EQ(steps, 1);
    EXPECT_TRUE(lu(Exec(), spread<double>(grid, random_matrix(30, 8, false), {4}), options));
    EXPECT_EQ(steps, 3);
  });
}

TEST(DensePlan, APanelThatWouldNotFitIsNotGathered) {
  on_grid({2, 1}, {}, [](const ProcessGrid& grid) {
    const auto panel_for = [&](Index rows) {
      return plan_factorization(Distribution(grid, rows, 512, {512}), {Factorization::lu, 512}, {},
                                is_device<Exec>, true)
          .panel;
    };
    EXPECT_EQ(panel_for(2000), PanelStrategy::gathered);
    EXPECT_EQ(panel_for(2'000'000'000), PanelStrategy::columns);
  });
}

TEST(DensePlan, ADeviceGathersAPanelFromFewProcessRowsAndNotFromMany) {
  const Machine gpu = typical_machine(true);
  const auto panel_on = [&](int rows, Index n) {
    return complete_plan(gpu, {Factorization::lu, n}, rows * rows,
                         {{rows, rows}, 512, Pipeline::none})
        .panel;
  };
  EXPECT_EQ(panel_on(2, 65536), PanelStrategy::gathered);
  EXPECT_EQ(panel_on(32, 2'000'000), PanelStrategy::columns);
}

}  // namespace
}  // namespace lytikos::test
