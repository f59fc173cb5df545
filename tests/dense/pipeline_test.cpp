#include <set>

#include <lytikos/core/compat/device.hpp>
#include <lytikos/dense/cost.hpp>

#include "tests/dense/fixture.hpp"
#include "tests/harness/device_counts.hpp"

namespace lytikos::test {
namespace {

constexpr std::array all_pipelines{Pipeline::none, Pipeline::lookahead, Pipeline::chunked,
                                   Pipeline::split};

TEST(DensePipeline, EveryScheduleSolvesWithEitherPanelAndRoute) {
  using Scalar = Kokkos::complex<double>;
  on_each_grid([](const ProcessGrid& grid) {
    for (const Factorization kind : both_factorizations) {
      for (const Pipeline pipeline : all_pipelines) {
        for (const bool on_host : {false, true}) {
          SCOPED_TRACE(testing::Message() << "pipeline " << int(pipeline) << ", host " << on_host);
          FactorOptions options;
          options.pipeline = pipeline;
          options.panel = on_host ? PanelStrategy::host : PanelStrategy::device;
          options.route = on_host ? PanelRoute::ring : PanelRoute::tree;
          expect_solved<Scalar>(kind, grid, good_matrix<Scalar>(kind, 50), {3}, options);
        }
      }
    }
  });
}

/// Whether any rank updated at some step k during one of these phases of step k + `ahead`.
bool overlaps(const Communicator& comm, const Timeline& timeline,
              const std::set<std::string>& phases, Index ahead) {
  double found = 0;
  for (const Span& other : timeline) {
    if (phases.count(other.phase) == 0) continue;
    for (const Span& update : timeline) {
      if (update.phase == std::string("update") && other.step == update.step + ahead &&
          update.begin < other.end && other.begin < update.end) {
        found = 1;
      }
    }
  }
  return comm.max(found) > 0;
}

/// Positive definite up to column `last`.
struct EntriesUpTo {
  Index last;

  KOKKOS_FUNCTION double operator()(Index i, Index j) const {
    return math::sin(double(i * i + j * j + 3 * i * j)) + (i == j && i <= last ? 1e5 : 0) -
           (i == j ? 2 : 0);
  }
};

// On a host this shows the order of issue. On a device the times are the device's own.
TEST(DensePipeline, EachScheduleOverlapsWhatItClaimsTo) {
  if (is_device<Exec> && !has_second_instance()) GTEST_SKIP() << "this build has one stream";
  if (is_emulated()) GTEST_SKIP() << "the emulator runs one stream at a time";
  // A few steps whose updates outlast their panels: LU has few rows, and Cholesky stops early.
  const Index scale = visible_device_count() > 0 ? 8 : 1, block = 16 * scale, order = 8 * block;
  const std::set<std::string> rows{"swap rows", "transpose panel", "row broadcast"};
  TransportOptions slow;
  slow.delay = 2e-3;
  on_grid({2, 2}, slow, [&](const ProcessGrid& grid) {
    for (const Factorization kind : both_factorizations) {
      for (const Pipeline pipeline : all_pipelines) {
        SCOPED_TRACE(testing::Message() << name_of(kind) << ", pipeline " << int(pipeline));
        const bool lu = kind == Factorization::lu;
        DenseMatrix<double> a(grid, lu ? order : 3000 * scale, (lu ? 60000 : 3000) * scale,
                              {block});
        a.fill(EntriesUpTo{order - 1});
        Timeline timeline;
        FactorOptions options;
        options.pipeline = pipeline;
        options.timeline = &timeline;
        EXPECT_EQ(factor_of(kind, std::move(a), options).failure().column, lu ? -1 : order);
        const Communicator& comm = grid.all();
        EXPECT_EQ(overlaps(comm, timeline, {"panel broadcast"}, 1), pipeline != Pipeline::none);
        EXPECT_EQ(overlaps(comm, timeline, rows, 0),
                  pipeline == Pipeline::chunked || pipeline == Pipeline::split);
        // A CPU that plays the device cannot get a whole panel past LU's update, which is one
        // kernel. Cholesky's is many, and shows this part of the same schedule there.
        if (lu && pipeline == Pipeline::split && is_device<Exec> && scale == 1) continue;
        EXPECT_EQ(overlaps(comm, timeline, rows, 1), pipeline == Pipeline::split);
      }
    }
  });
}

TEST(DensePipeline, ReportsRisingProgress) {
  on_grid({1, 2}, {}, [](const ProcessGrid& grid) {
    std::vector<double> shares;
    FactorOptions options;
    options.progress = [&](double share) { shares.push_back(share); };
    expect_solved<double>(Factorization::lu, grid, good_matrix<double>(Factorization::lu, 20), {4},
                          options);
    EXPECT_EQ(shares.size(), 5U);
    EXPECT_TRUE(std::is_sorted(shares.begin(), shares.end()));
    EXPECT_GT(shares.back(), 0.99);
  });
}

TEST(DenseCost, ChoosesSensiblePlansAndKeepsWhatIsGiven) {
  on_ranks(1, {}, [](const Communicator& comm) {
    const Machine cpu = typical_machine(comm, false), gpu = typical_machine(comm, true);
    const DenseJob job{Factorization::lu, 24000};
    const DensePlan plan = complete_plan(cpu, job, 16);
    EXPECT_EQ(plan.grid.rows * plan.grid.columns, 16);
    EXPECT_LE(plan.grid.rows, plan.grid.columns);
    EXPECT_NE(plan.pipeline, Pipeline::none);
    EXPECT_GT(predict_seconds(cpu, job, plan), job.flops() / 16 / cpu.processor.gemm_rate);
    EXPECT_GT(complete_plan(gpu, job, 1).block, plan.block);
    EXPECT_LT(complete_plan(cpu, {Factorization::lu, 1000}, 16).block, plan.block);

    const DensePlan kept = complete_plan(cpu, job, 16, {{8, 2}, 50, Pipeline::split});
    EXPECT_EQ(std::tuple(kept.grid.rows, kept.block, kept.pipeline),
              std::tuple(8, 50, Pipeline::split));
  });
}

}  // namespace
}  // namespace lytikos::test
