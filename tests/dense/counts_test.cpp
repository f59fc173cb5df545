// What a device's default strategy launches, sends and allocates. No count depends on the machine.
#include <iostream>

#include <lytikos/dense/mixed.hpp>

#include "dense/src/products/summa.hpp"
#include "tests/dense/fixture.hpp"
#include "tests/harness/tools.hpp"
#include "tests/harness/traffic.hpp"

namespace lytikos::test {
namespace {

constexpr Index counted_block = 512, counted_panels = 3;

struct DominantEntries {
  /// LU's largest entries lie on the other diagonal, so that rows move.
  bool reversed;

  KOKKOS_FUNCTION double operator()(Index i, Index j) const {
    const Index partner = reversed ? counted_block * counted_panels - 1 - j : j;
    return math::sin(double(i * i + j * j + 3 * i * j)) + (i == partner ? 1e4 : 0);
  }
};

DenseMatrix<double> counted_matrix(Factorization kind, const ProcessGrid& grid) {
  const Index n = counted_block * counted_panels;
  DenseMatrix<double> a(grid, n, n, {counted_block});
  a.fill(DominantEntries{kind == Factorization::lu});
  return a;
}

/// Notes the most that any panel takes, from one to the next.
struct PerPanel {
  int panel_kernels = 0, swap_kernels = 0, kernels = 0;
  long messages = 0;

  PerPanel(Factorization kind, const ProcessGrid& grid) {
    auto a = counted_matrix(kind, grid);
    Observer observer;
    long sent = traffic.messages;
    FactorOptions options;
    options.panel = PanelStrategy::device;
    options.progress = [&](double) {
      panel_kernels = larger(panel_kernels, observer.launches_in("lytikos::panel"));
      swap_kernels = larger(swap_kernels, observer.launches_in("lytikos::swap rows"));
      kernels = larger(kernels, observer.launches_in());
      messages = larger(messages, traffic.messages - std::exchange(sent, traffic.messages));
      observer.launches.clear();
    };
    EXPECT_TRUE(factor_of(kind, std::move(a), options));
    std::cout << name_of(kind) << " on " << grid.rows() << " process rows: " << panel_kernels
              << " kernels in a panel, " << swap_kernels << " in its swaps, " << kernels
              << " in the whole step, " << messages << " messages\n";
  }
};

TEST(DenseCounts, APanelOf512ColumnsTakesAtMostFortyKernelsAndMessages) {
  if (!has_vendor_kernels()) GTEST_SKIP() << "this build has no vendor's library";
  const ForceDeviceShape shape;
  for (const int rows : {1, 2}) {
    on_grid({rows, 1}, {}, [](const ProcessGrid& grid) {
      for (const Factorization kind : both_factorizations) {
        const PerPanel most(kind, grid);
        EXPECT_GT(most.panel_kernels, 0);
        EXPECT_LE(most.kernels, 40);
        EXPECT_LE(most.swap_kernels, 12);
        EXPECT_LE(most.messages, 40);
      }
    });
  }
}

TEST(DenseCounts, ASolveOfOneColumnTakesAtMostEightKernelsForEachBlock) {
  if (!has_vendor_kernels()) GTEST_SKIP() << "this build has no vendor's library";
  const ForceDeviceShape shape;
  for (const GridShape grid_shape : {GridShape{1, 1}, {2, 1}, {1, 2}}) {
    on_grid(grid_shape, {}, [](const ProcessGrid& grid) {
      for (const Factorization kind : both_factorizations) {
        const auto factor = factor_of(kind, counted_matrix(kind, grid));
        DenseMatrix<double> b(factor.matrix().distribution().with_columns(1));
        const Observer observer;
        factor.solve(Exec(), b);
        std::cout << name_of(kind) << " on " << grid.rows() << "x" << grid.columns() << ": "
                  << observer.launches_in() << " kernels for " << counted_panels << " blocks\n";
        EXPECT_GE(observer.launches_in(), 2);  // one for each triangle
        EXPECT_LE(observer.launches_in(), 8 * counted_panels);
      }
    });
  }
}

TEST(DenseCounts, AnInverseTakesAFewKernelsForEachBlock) {
  const ForceDeviceShape shape;
  if (!has_vendor_kernels()) GTEST_SKIP() << "the portable kernels recurse";
  for (const GridShape grid_shape : {GridShape{1, 1}, {2, 1}}) {
    on_grid(grid_shape, {}, [](const ProcessGrid& grid) {
      auto factor = lu(Exec(), counted_matrix(Factorization::lu, grid));
      const Observer observer;
      static_cast<void>(std::move(factor).inverse(Exec()));
      // Two triangles are inverted, and then multiplied.
      EXPECT_LE(observer.launches_in(), 3 * 12 * counted_panels);
    });
  }
}

// A host adds a term when it is called. A device only queues it, and then sends.
TEST(DenseCounts, AProductSendsEachPanelOnceAndBeforeTheTermAheadOfItIsDone) {
  on_grid({1, 2}, {}, [](const ProcessGrid& grid) {
    const DenseMatrix<double> a(grid, 32, 32, {8}), c(grid, 32, 32, {8});
    Summa<double, Exec> summa(Exec(), {a}, {a}, c, {});
    const long before = traffic.messages;
    std::vector<double> sent;
    summa.for_each_term([&](const auto&) { sent.push_back(double(traffic.messages - before)); });
    grid.all().sum(sent.data(), 4);
    EXPECT_EQ(sent, is_device<Exec> ? std::vector<double>({1, 2, 3, 4})
                                    : std::vector<double>({2, 3, 4, 4}));
  });
}

TEST(DenseCounts, ARepeatedSolveAllocatesNothing) {
  const ForceDeviceShape shape;
  for (const GridShape grid_shape : {GridShape{1, 1}, {2, 2}}) {
    on_grid(grid_shape, staged_in_pieces, [](const ProcessGrid& grid) {
      for (const Factorization kind : both_factorizations) {
        const auto a = spread<double>(grid, good_matrix<double>(kind, 60), {8});
        auto narrow = spread<double>(grid, random_matrix(60, 1, false), {8});
        auto wide = spread<double>(grid, random_matrix(60, 20, false), {8});
        MixedSolver<double> mixed(Exec(), kind, a);
        const auto factor = factor_of(kind, spread<double>(grid, collect(a), {8}));
        const auto allocations_of_solves = [&] {
          const Observer observer;
          for (DenseMatrix<double>* b : {&narrow, &wide}) {
            for (const Op op : all_ops) factor.solve(Exec(), *b, op);
            EXPECT_TRUE(mixed.solve(Exec(), *b));
          }
          return observer.allocations;
        };
        EXPECT_FALSE(allocations_of_solves().empty());
        EXPECT_EQ(allocations_of_solves(), std::vector<std::string>());
      }
    });
  }
}

}  // namespace
}  // namespace lytikos::test
