// One rank asks to stop. All must, and the same ranks must then solve as if nothing had happened.
#include <lytikos/dense/products.hpp>

#include "tests/dense/fixture.hpp"
#include "tests/harness/refusal.hpp"

namespace lytikos::test {
namespace {

TEST(DenseInterrupts, StopEachPipelineOnAllRanks) {
  constexpr Index n = 70;
  for (const GridShape shape : {GridShape{1, 1}, {1, 3}, {3, 2}}) {
    int questions_left = 1000000;
    TransportOptions options = staged_in_pieces;
    options.interrupted = [&] { return --questions_left < 0; };
    // So slow a machine has a check after each step.
    Cluster slow{typical_machine(is_device<Exec>), 1, 1e10, 1e10, {1e-6, 1e9}};
    slow.machine.processor.gemm_rate = 1;
    options.machine = std::make_shared<MachineFile>(MachineFile{slow});
    on_grid(shape, options, [&](const ProcessGrid& grid) {
      const auto expect_stop = [&](const auto& call) {
        if (grid.all().rank() == grid.all().size() - 1) questions_left = 1;
        expect_refusal<Interrupted>("interrupted", call);
        questions_left = 1000000;
      };
      for (const Factorization kind : both_factorizations) {
        const Whole a = good_matrix<double>(kind, n);
        for (const Pipeline pipeline : {Pipeline::none, Pipeline::lookahead, Pipeline::split}) {
          if (grid.all().size() == 1) continue;  // whose plan makes one panel of so few columns
          FactorOptions options;
          options.pipeline = pipeline;
          expect_stop([&] { return factor_of(kind, spread<double>(grid, a, {4}), options); });
        }
        auto factor = factor_of(kind, spread<double>(grid, a, {4}));
        DenseMatrix<double> wide(grid, n, 9000, {4});
        expect_stop([&] { factor.solve(Exec(), wide); });
        expect_stop([&] { return std::move(factor).inverse(Exec()); });
        expect_solved<double>(kind, grid, a, {4});
      }
      if (grid.all().size() == 1) return;  // whose product is one call of GEMM
      const DenseMatrix<double> left(grid, n, n, {4});
      DenseMatrix<double> product(grid, n, n, {4});
      expect_stop([&] { gemm<double>(Exec(), Op::plain, Op::adjoint, 1, left, left, 0, product); });
    });
  }
}

}  // namespace
}  // namespace lytikos::test
