#include <sstream>

#include <Teuchos_StackedTimer.hpp>
#include <Teuchos_TimeMonitor.hpp>

#include <lytikos/trilinos/dense_inverse.hpp>

#include "tests/adapters/tpetra.hpp"
#include "tests/harness/refusal.hpp"
#include "tests/harness/tools.hpp"
#include "tests/harness/variable.hpp"

namespace lytikos::test {
namespace {

template <class Number>
class TrilinosDense : public testing::Test {};
TYPED_TEST_SUITE(TrilinosDense, TpetraScalars);

TYPED_TEST(TrilinosDense, VectorsGoToBlocksAndBackOntoAnyMap) {
  const Whole whole = random_matrix(23, 7, is_std_complex<TypeParam>);
  for (const GridShape shape : {GridShape{1, 1}, {2, 2}, {3, 1}, {1, 4}}) {
    on_grid(shape, {}, [&](const ProcessGrid& grid) {
      const auto x = vectors_of<TypeParam>(awkward_map(grid.all(), 23, 3), whole);
      const auto matrix = trilinos::to_block_cyclic(x, grid, {2});
      EXPECT_EQ(collect(matrix).entries, whole.entries);

      Tpetra::MultiVector<TypeParam> wide(awkward_map(grid.all(), 23, 1, 1), 9);
      const std::vector<std::size_t> columns{8, 0, 1, 3, 4, 6, 5};
      const auto scattered = wide.subViewNonConst(Teuchos::ArrayView<const std::size_t>(columns));
      trilinos::from_block_cyclic(matrix, *scattered);
      EXPECT_EQ(gathered(grid.all(), *scattered).entries, whole.entries);
      EXPECT_EQ(collect(trilinos::to_block_cyclic(*scattered, grid)).entries, whole.entries);
    });
  }
}

TYPED_TEST(TrilinosDense, ASparseMatrixKeepsItsEntries) {
  Whole a = random_matrix(19, 12, is_std_complex<TypeParam>);
  for (Index k = 0; k < a.rows * a.columns; ++k) {
    if (k % 3 == 0 || k % a.rows % 5 == 0) a.entries[k] = 0;
  }
  for (const GridShape shape : {GridShape{1, 1}, {2, 2}, {1, 3}}) {
    on_grid(shape, {}, [&](const ProcessGrid& grid) {
      const auto A = crs_of<TypeParam>(awkward_map(grid.all(), 19, 1),
                                       awkward_map(grid.all(), 12, 4, 1), 4, a);
      EXPECT_EQ(collect(trilinos::to_block_cyclic(*A, grid, {3})).entries, a.entries);
      expect_refusal("19 x 12, and must be square",
                     [&] { trilinos::DenseInverse<TypeParam> inverse(*A); });
    });
  }
}

TYPED_TEST(TrilinosDense, TheInverseIsAnOperator) {
  using Scalar = typename trilinos::TpetraTypes<TypeParam>::Scalar;
  constexpr int n = 21;
  const Whole b = random_matrix(n, 3, is_complex<Scalar>, 4), old = random_matrix(n, 3, false, 5);
  for (const int ranks : {1, 4}) {
    on_ranks(ranks, {}, [&](const Communicator& comm) {
      const MapPointer range = awkward_map(comm, n, 2), domain = awkward_map(comm, n, 1, 1);
      for (const Factorization kind : both_factorizations) {
        Teuchos::ParameterList parameters;
        parameters.set("Factorization", name_of(kind))
            .set("Block Size", 4)
            .set("Process Rows", ranks);
        const Whole a = good_matrix<Scalar>(kind, n);
        const trilinos::DenseInverse<TypeParam> inverse(*crs_of<TypeParam>(range, domain, 1, a),
                                                        parameters);
        EXPECT_EQ(inverse.factor().pivots().empty(), kind == Factorization::cholesky);
        EXPECT_EQ(inverse.factor().matrix().grid().rows(), ranks);
        for (const Op op : all_ops) {
          const auto x = vectors_of<TypeParam>(op == Op::plain ? range : domain, b);
          auto y = vectors_of<TypeParam>(op == Op::plain ? domain : range, old);
          inverse.apply(x, y, mode_of(op), 2, -3);
          const Whole solution = 0.5 * (gathered(comm, y) - -3 * old);
          EXPECT_LT(solve_error(with_op(op, a), solution, b), 1e-13);
        }
        const trilinos::DenseInverse<TypeParam> of_columns(vectors_of<TypeParam>(range, a),
                                                           parameters);
        auto y = vectors_of<TypeParam>(range, NAN * old);
        of_columns.apply(vectors_of<TypeParam>(range, b), y);
        EXPECT_LT(solve_error(a, gathered(comm, y), b), 1e-13);
        expect_refusal("domain and range Maps", [&] { inverse.apply(y, y); });
      }
    });
  }
}

TEST(TrilinosCholesky, RefusesAMatrixThatIsNotHermitianUnlessToldToTrustIt) {
  const Whole a = good_matrix<double>(Factorization::cholesky, 9), b = random_matrix(9, 1, false);
  Whole other = a;
  other(2, 7) += 1;
  on_ranks(3, {}, [&](const Communicator& comm) {
    const MapPointer map = awkward_map(comm, 9, 1);
    Teuchos::ParameterList parameters;
    parameters.set("Factorization", "Cholesky");
    const auto inverse = [&] {
      return trilinos::DenseInverse<double>(*crs_of<double>(map, map, 1, other), parameters);
    };
    expect_refusal("\"Lower Triangle\" = true", inverse);
    parameters.set("Lower Triangle", true);
    auto x = vectors_of<double>(map, b);
    inverse().apply(vectors_of<double>(map, b), x);
    EXPECT_LT(solve_error(a, gathered(comm, x), b), 1e-13);
  });
}

TEST(TrilinosParameters, MistakesAreRefusedOnEveryRank) {
  on_ranks(3, {}, [](const Communicator& comm) {
    const auto refuse = [&](const char* cause, const char* name, const auto& value) {
      Teuchos::ParameterList parameters;
      if (comm.rank() == 1) parameters.set(name, value);
      expect_refusal(cause, [&] { trilinos::dense_settings(*teuchos_comm(comm), parameters); });
    };
    refuse("unknown parameter \"Blocksize\"", "Blocksize", 64);
    refuse("Block Size", "Block Size", 6.4);
    refuse("QR", "Factorization", "QR");
    refuse("process grid", "Process Rows", 3);

    const MapPointer everywhere =
        Teuchos::rcp(new TpetraMap(4, 0, teuchos_comm(comm), Tpetra::LocallyReplicated));
    expect_refusal("one-to-one", [&] {
      trilinos::to_block_cyclic(Tpetra::MultiVector<>(everywhere, 1), ProcessGrid(comm));
    });
    const Tpetra::MultiVector<> empty(Teuchos::rcp(new TpetraMap(0, 0, teuchos_comm(comm))), 1);
    EXPECT_EQ(trilinos::to_block_cyclic(empty, ProcessGrid(comm)).rows(), 0);
  });
  for (const auto& entry : trilinos::valid_dense_parameters())
    EXPECT_NE(entry.second.docString(), "");
}

TEST(TrilinosParameters, TheListNamesAMachineFileAndOverrulesTheEnvironment) {
  on_ranks(2, {}, [](const Communicator& comm) {
    const Variable stale("LYTIKOS_MACHINE", "no-such-machine.yaml");
    Teuchos::ParameterList parameters;
    expect_refusal("no-such-machine",
                   [&] { trilinos::dense_settings(*teuchos_comm(comm), parameters); });
    parameters.set("Machine", LYTIKOS_SAMPLES "/machine-2.yaml");
    parameters.set("Kernels", "portable").set("Pivoting", "tournament").set("Panel", "gathered");
    const auto settings = trilinos::dense_settings(*teuchos_comm(comm), parameters);
    for (const auto& entry : parameters) EXPECT_TRUE(entry.second.isUsed()) << entry.first;
    EXPECT_EQ(tuning_of(settings.grid.all(), false).lu.block, 40);
    EXPECT_EQ(
        std::tuple(settings.options.kernels, settings.options.pivoting, settings.options.panel),
        std::tuple(Kernels::portable, Pivoting::tournament, PanelStrategy::gathered));
  });
}

TEST(TrilinosTimers, PhasesShowUnderTheHostsTimer) {
  on_ranks(2, {}, [](const Communicator& comm) {
    const auto timer = Teuchos::rcp(new Teuchos::StackedTimer("host"));
    const auto before = Teuchos::TimeMonitor::getStackedTimer();
    Teuchos::TimeMonitor::setStackedTimer(timer);
    timer->start("setup");
    {
      const Observer observer;
      const trilinos::DenseInverse<> inverse(
          vectors_of<double>(awkward_map(comm, 9, 1), Whole(9, 9)));
      EXPECT_EQ(inverse.factor().failure().status, Status::singular);
      EXPECT_EQ(observer.regions.count("lytikos::lu"), 1);
    }
    timer->stop("setup");
    timer->stopBaseTimer();
    Teuchos::TimeMonitor::setStackedTimer(before);
    EXPECT_EQ(timer->findTimer("host@setup@lytikos::lu@lytikos::norm").count, 1);
    EXPECT_EQ(timer->findTimer("host@setup@lytikos::redistribute").count, 1);
  });
}

}  // namespace
}  // namespace lytikos::test
