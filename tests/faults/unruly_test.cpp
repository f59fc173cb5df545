#include <lytikos/comm/transport.hpp>
#include <lytikos/sparse/jacobi.hpp>

#include "tests/dense/fixture.hpp"
#include "tests/faults/nan_filled.hpp"
#include "tests/faults/unruly_mpi.hpp"
#include "tests/faults/wave_cases.hpp"

namespace lytikos::test {
namespace {

/// Direct where that is host memory, and staged.
void on_unruly_ranks(int ranks, const std::function<void(const Communicator&)>& body) {
  const NanFilledHeap heap;
  for (const Path path : {is_device<Exec> ? Path::staged : Path::direct, Path::staged}) {
    on_ranks(ranks, {path, 1024, 0, SumAlgorithm::schedule}, [&](const Communicator& comm) {
      const UnrulyMpi unruly(comm.rank() + 1);
      body(comm);
      EXPECT_GT(unruly.transfers(), 0);
      EXPECT_EQ(unruly.faults(), 0);
    });
  }
}

TEST(FaultsUnruly, AMissingWaitShows) {
  on_ranks(2, {Path::direct}, [](const Communicator& comm) {
    const UnrulyMpi unruly(1);
    Transport<HostExecution> transport(comm);
    double value = comm.rank() == 0 ? 7 : 0;
    Transfer transfer = comm.rank() == 0 ? transport.send({}, comm, {&value, 1}, 1)
                                         : transport.receive({}, comm, {&value, 1}, 0);
    if (comm.rank() == 0) value = 8;
    else EXPECT_TRUE(std::isnan(value));
    transfer.wait();
    EXPECT_EQ(unruly.faults(), comm.rank() == 0 ? 1 : 0);
    EXPECT_EQ(value, comm.rank() == 0 ? 8 : 7);
  });
}

TEST(FaultsUnruly, WorkspacesStartAsNan) {
  const NanFilledHeap heap;
  if (!heap.works()) GTEST_SKIP() << "this allocator has no fill of that kind";
  EXPECT_TRUE(std::isnan(allocate<double, HostExecution>("test", 4096)(4095)));
}

TEST(FaultsUnruly, EveryScheduleSolves) {
  on_unruly_ranks(6, [](const Communicator& comm) {
    for (const Pipeline pipeline :
         {Pipeline::none, Pipeline::lookahead, Pipeline::chunked, Pipeline::split}) {
      FactorOptions options;
      options.pipeline = pipeline;
      for (const Factorization kind : both_factorizations) {
        expect_solved<double>(kind, ProcessGrid(comm, {2, 3}), good_matrix<double>(kind, 61), {4},
                              options);
      }
    }
  });
}

TEST(FaultsUnruly, HalosAndGhostsArriveBeforeTheyAreUsed) {
  const Medium medium = rough_medium({9, 6, 5}, 3);
  on_unruly_ranks(4, [&](const Communicator& comm) {
    const Slabs slabs(comm, medium.grid(), {3, 1, 0, 2});
    const HelmholtzOperator<ComplexDouble> H(Exec(), slabs, medium, 0.1);
    const Multigrid cycle(Exec(), H);
    const auto b = own_part<ComplexDouble>(slabs, random_phasors(slabs.grid(), 1));
    const Index n = slabs.grid()[0] * slabs.plane_size();
    std::vector<MatrixEntry<ComplexDouble>> entries;
    for (Index i = comm.rank(); i < n; i += comm.size()) {
      entries.insert(entries.end(), {{i, i, {4, 1}}, {i, n - 1 - i, 1}});
    }
    const SparseMatrix<ComplexDouble> A(Exec(), comm, slabs.local_size(), entries);
    for (const Krylov method : {bicg, cocg, bicgstab}) {
      for (const KrylovReport& report : {method(Exec(), H, cycle, b, H.make_vector(Exec())),
                                         method(Exec(), A, b, A.make_vector(Exec()))}) {
        EXPECT_TRUE(report && report.restarts.empty()) << to_string(method.method);
      }
    }
  });
}

TEST(FaultsUnruly, EveryWaveSolverGivesASurveyItsGradient) {
  const Medium medium = compact_medium({9, 4, 5}, 2);
  const auto misfit_and_slope = [&](const Communicator& comm, const SurveyOptions& options) {
    WaveModel model = model_of(comm, medium, {{}, 2});
    const Misfit fit = small_misfit(model, options);
    EXPECT_TRUE(fit);
    return Phasor(fit.misfit, comm.sum(std::inner_product(fit.gradient.begin(), fit.gradient.end(),
                                                          fit.gradient.begin(), 0.0)));
  };
  const Phasor alone = misfit_and_slope(MPI_COMM_SELF, {{Method::direct}, {1e-10}});
  on_unruly_ranks(4, [&](const Communicator& comm) {
    int groups = 2;
    for (const StrategyChoice& choice : wave_strategies()) {
      groups = 3 - groups;
      const Phasor found = misfit_and_slope(comm, {choice, {1e-10}, groups});
      EXPECT_NEAR(found.real() / alone.real(), 1, 1e-7) << to_string(*choice.method);
      EXPECT_NEAR(found.imag() / alone.imag(), 1, 1e-7) << to_string(*choice.method);
    }
  });
}

}  // namespace
}  // namespace lytikos::test
