// Each allocation of a solve fails in turn, on one rank. A rank that did not hear of it would hang.
#include <cstring>

#include <lytikos/core/buffer_pool.hpp>
#include <lytikos/dense/mixed.hpp>
#include <lytikos/dense/products.hpp>
#include <lytikos/dense/redistribution.hpp>
#include <lytikos/sparse/jacobi.hpp>

#include "tests/dense/fixture.hpp"
#include "tests/faults/wave_cases.hpp"
#include "tests/harness/refusal.hpp"

namespace lytikos::test {
namespace {

/// While one lives, the library's allocation with this number, from 0, throws.
class FailingAllocation {
 public:
  explicit FailingAllocation(int number) : before_(Kokkos::Tools::Experimental::get_callbacks()) {
    left_ = number;
    Kokkos::Tools::Experimental::set_allocate_data_callback(
        [](Kokkos::Tools::SpaceHandle, const char* label, const void*, std::uint64_t) {
          if (std::strncmp(label, "lytikos::", 9) == 0 && left_-- == 0) throw std::bad_alloc();
        });
  }
  ~FailingAllocation() { Kokkos::Tools::Experimental::set_callbacks(before_); }
  FailingAllocation(const FailingAllocation&) = delete;
  FailingAllocation& operator=(const FailingAllocation&) = delete;

  static bool has_struck() { return left_ < 0; }

 private:
  static inline int left_ = -1;
  Kokkos::Tools::Experimental::EventSet before_;
};

void fail_each_allocation(const std::function<void(const Communicator&)>& work) {
  const int victim = 2;
  for (const TransportOptions& options : {TransportOptions{}, TransportOptions{Path::staged}}) {
    on_ranks(4, options, [&](const Communicator& comm) {
      int number = 0;
      for (bool failed = true; failed; ++number) {
        std::string message;
        try {
          const FailingAllocation failing(comm.rank() == victim ? number : -1);
          comm.buffers().clear();
          work(comm);
        } catch (const OutOfMemory& error) {
          message = error.what();
        }
        const std::vector<std::string> all = comm.all_gather(message);
        EXPECT_EQ(all, std::vector<std::string>(comm.size(), message));
        // A staging buffer that is refused costs speed alone, so not every failure shows.
        failed = comm.any(comm.rank() == victim && FailingAllocation::has_struck());
      }
      EXPECT_GT(number, 5);
    });
  }
}

TEST(FaultsAllocation, InDenseSolves) {
  for (const Factorization kind : both_factorizations) {
    const Whole a = good_matrix<double>(kind, 10);
    fail_each_allocation([&](const Communicator& comm) {
      const ProcessGrid grid(comm);
      auto matrix = spread<double>(grid, a, {2}), b = spread<double>(grid, a, {2});
      EXPECT_TRUE(MixedSolver<double>(Exec(), kind, matrix).solve(Exec(), b));
      const auto tiny = spread<double>(grid, 1e-20 * a, {2});
      EXPECT_TRUE(RefinedSolver<double>(Exec(), kind, tiny).solve(Exec(), b));
      const auto factor = factor_of(kind, std::move(matrix));
      factor.solve(Exec(), b, Op::transpose);
      factor.multiply_lower(Exec(), b);
      EXPECT_GT(factor.reciprocal_condition(Exec()), 0);
    });
  }
}

TEST(FaultsAllocation, InProductsAndInverses) {
  for (const Factorization kind : both_factorizations) {
    const Whole a = good_matrix<double>(kind, 10);
    fail_each_allocation([&](const Communicator& comm) {
      const ProcessGrid grid(comm);
      auto matrix = spread<double>(grid, a, {2}), square = spread<double>(grid, a, {3});
      gemm(Exec(), Op::transpose, Op::plain, 1, matrix, matrix, 0, square);
      EXPECT_GT(dot(Exec(), square, square), trace(Exec(), transpose(Exec(), matrix)));
      auto factor = factor_of(kind, std::move(matrix));
      EXPECT_EQ(factor.inverse_diagonal(Exec()).size(), 10U);
      EXPECT_EQ(std::move(factor).inverse(Exec()).rows(), 10);
    });
  }
}

TEST(FaultsAllocation, InEachPanelStrategyAndInCopiesToTheHost) {
  const Whole a = good_matrix<double>(Factorization::lu, 10);
  fail_each_allocation([&](const Communicator& comm) {
    const ProcessGrid grid(comm);
    const Kokkos::View<double**, Kokkos::HostSpace> whole("test", 10, 10);
    for (const auto& [panel, pivoting] : {std::pair{PanelStrategy::gathered, Pivoting::partial},
                                          {PanelStrategy::host, Pivoting::tournament}}) {
      FactorOptions options;
      options.panel = panel;
      options.pivoting = pivoting;
      auto matrix = lu(Exec(), spread<double>(grid, a, {2}), options).release();
      gather(Exec(), matrix, whole, 2);
      scatter(Exec(), whole, 0, matrix);
    }
  });
}

TEST(FaultsAllocation, InRedistribution) {
  fail_each_allocation([](const Communicator& comm) {
    const Array<MatrixEntry<double>, Exec> entries("test", 3);
    const Array<double, Exec> rows("test", 8);
    DenseMatrix<double> matrix(ProcessGrid(comm), 8, 4, {1});
    add_entries(Exec(), entries.data(), 3, matrix);
    const RowLayout<double> layout(Exec(), matrix.distribution(), {comm.rank(), 7 - comm.rank()});
    layout.from_matrix(Exec(), matrix, {rows.data(), 2, 4, 2});
  });
}

TEST(FaultsAllocation, InKrylovSolves) {
  const Medium medium = rough_medium({5, 3, 3}, 2);
  fail_each_allocation([&](const Communicator& comm) {
    const Slabs slabs(comm, medium.grid());
    const HelmholtzOperator<ComplexDouble> H(Exec(), slabs, medium, 0.1);
    const auto b = H.make_vector(Exec()), x = H.make_vector(Exec());
    const Wavefield waves(H);
    waves.radiate(Exec(), {{{2, 1, 1}}}, b);
    EXPECT_EQ(bicg(Exec(), H, Multigrid(Exec(), H), b, x, {0, 1}).iterations, 1);
    EXPECT_EQ(waves.sample(Exec(), x, {{3, 1, 1}}).size(), 1);
    waves.on_model(Exec(), x);
  });
  fail_each_allocation([&](const Communicator& comm) {
    const Index row = comm.rank();
    const SparseMatrix<double> A(Exec(), comm, 1, {{row, row, 3}, {row, (row + 1) % 4, 1}});
    const Array<double, Exec> b("test", 1);
    Kokkos::deep_copy(b, 1.0 + row);
    EXPECT_TRUE(bicgstab(Exec(), A, Jacobi(Exec(), A), b, A.make_vector(Exec())));
  });
}

TEST(FaultsAllocation, InEachWaveSolver) {
  for (const StrategyChoice& choice : wave_strategies()) {
    fail_each_allocation([&](const Communicator& comm) {
      WaveModel model = model_of(comm, compact_medium({6, 2, 3}, 1), {{}, 1});
      ShotSolver<ComplexDouble> solver(Exec(), model, 0.1, choice);
      EXPECT_TRUE(solver.solve(Exec(), small_survey().shots[0], {1e-2}));
      EXPECT_GT(std::abs(solver.at(Exec(), {{3, 1, 2}})[0]), 0);
      solver.field(Exec());
    });
  }
}

TEST(FaultsAllocation, InASurveyAndItsGradient) {
  fail_each_allocation([](const Communicator& comm) {
    WaveModel model = model_of(comm, compact_medium({4, 2, 3}, 1), {{}, 1});
    const Misfit fit = small_misfit(model, {{Method::direct}, {}, 2});
    EXPECT_TRUE(fit);
    EXPECT_GT(fit.misfit, 0);
  });
}

TEST(FaultsArguments, ThatDifferBetweenRanksAreRefusedOnAll) {
  on_ranks(4, {}, [](const Communicator& comm) {
    const int odd = comm.rank() == 1 ? 1 : 0;
    const auto refuse = [](const auto& call) {
      expect_refusal("must be the same on every rank", call);
    };
    refuse([&] { return ProcessGrid(comm, {1 + odd, 0}); });
    const ProcessGrid grid(comm);
    refuse([&] { return Distribution(grid, 8, 8, {2 + odd}); });
    const Whole a = good_matrix<double>(Factorization::cholesky, 8);
    auto matrix = spread<double>(grid, a, {2}), b = spread<double>(grid, a, {2});
    refuse([&] { return factor_of(both_factorizations[odd], spread<double>(grid, a, {2})); });
    const auto factor = cholesky(Exec(), std::move(matrix));
    refuse([&] { factor.solve(Exec(), b, all_ops[odd]); });

    const Medium medium = rough_medium({5, 3, 3}, 2);
    refuse([&] { return Slabs(comm, {5, 3, 3 + odd}); });
    const Slabs slabs(comm, medium.grid());
    refuse(
        [&] { return HelmholtzOperator<ComplexDouble>(Exec(), slabs, medium, 0.1 + 0.01 * odd); });
    const HelmholtzOperator<ComplexDouble> H(Exec(), slabs, medium, 0.1);
    const auto x = H.make_vector(Exec()), y = H.make_vector(Exec());
    refuse([&] { return bicg(Exec(), H, x, y, {1e-6, 10 + odd}); });
    refuse([&] { return Krylov{all_methods[odd]}(Exec(), H, x, y); });
  });
}

}  // namespace
}  // namespace lytikos::test
