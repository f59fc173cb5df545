// Nested dissection, and blocks of right-hand sides, against solutions that are known.
#include <lytikos/sparse/cost.hpp>
#include <lytikos/sparse/solver.hpp>

#include "tests/faults/nan_filled.hpp"
#include "tests/sparse/known_columns.hpp"

namespace lytikos::test {
namespace {

TEST(SparseDirect, OnePassSolvesAwkwardGridsOnEveryCut) {
  std::vector<Medium> media = awkward_compact_media();
  media.push_back(rough_medium({7, 3, 10}, 2));
  media.push_back(rough_medium({1, 1, 1}, 0));
  for (const Medium& medium : media) {
    on_each_cut(medium.grid(), [&](const Slabs& slabs) {
      EXPECT_EQ(expect_known_columns<ComplexDouble>(slabs, medium, {Method::direct, {}, false},
                                                    1e-11, 1e-9),
                1);
    });
  }
}

TEST(SparseDirect, ASingleFactorRefinesToDoublePrecision) {
  const NanFilledHeap heap;  // the column of zeros never gets a residual
  Medium planar = compact_medium({150, 1, 70}, 5);
  planar.planar = true;
  for (const Medium& medium : {planar, compact_medium({15, 14, 13}, 3)}) {
    for (const int ranks : {1, 3}) {
      on_ranks(ranks, {}, [&](const Communicator& comm) {
        const Slabs slabs(comm, medium.grid());
        const Index passes = expect_known_columns<ComplexDouble>(
            slabs, medium, {Method::direct, {}, true, 3}, 1e-12, 1e-9);
        EXPECT_TRUE(passes > 1 && passes < 5) << passes;
        expect_known_columns<ComplexFloat>(slabs, medium, {Method::direct}, 1e-5, 1e-3);
      });
    }
  }
}

TEST(SparseDirect, ACompressedFactorRefinesInFewPasses) {
  const Medium medium = compact_medium({20, 18, 18}, 3);
  StrategyChoice choice{Method::direct, {}, false};
  choice.compression = 1e-4;
  for (const int ranks : {1, 2, 5}) {
    on_ranks(ranks, {}, [&](const Communicator& comm) {
      const Index passes = expect_known_columns<ComplexDouble>(Slabs(comm, medium.grid()), medium,
                                                               choice, 1e-11, 1e-8);
      EXPECT_TRUE(passes > 1 && passes < 6) << passes;
    });
  }
}

/// Without loss, parts of a closed box resonate where the whole does not.
TEST(SparseDirect, AClosedBoxWithoutLossIsSolved) {
  Medium medium = compact_medium({41, 1, 37}, 0);
  medium.planar = true;
  medium.speed = [](Index, Index, Index) { return 0.7; };
  on_ranks(2, {}, [&](const Communicator& comm) {
    for (const bool mixed : {false, true})
      expect_known_columns<ComplexDouble>(Slabs(comm, medium.grid()), medium,
                                          {Method::direct, {}, mixed}, 1e-12, 1e-8);
  });
}

TEST(SparseDirect, IterativeMethodsTakeBlocksToo) {
  for (const Medium& medium : {awkward_compact_media().back(), rough_medium({7, 3, 10}, 2)}) {
    on_ranks(3, {}, [&](const Communicator& comm) {
      for (const Method method : all_methods)
        expect_known_columns<ComplexDouble>(Slabs(comm, medium.grid(), {2, 0, 1}), medium,
                                            {method, {}, {}, 4}, 1e-10, 1e-7);
    });
  }
}

TEST(SparseDirect, ABlockProductIsThatOfEachColumn) {
  for (const Medium& medium : {awkward_compact_media().back(), rough_medium({7, 3, 10}, 2)}) {
    on_each_cut(medium.grid(), [&](const Slabs& slabs) {
      const HelmholtzOperator<ComplexDouble> H(Exec(), slabs, medium, 0.15);
      const Index size = H.local_size();
      const auto x = allocate<ComplexDouble, Exec>("test", size, 3),
                 y = allocate<ComplexDouble, Exec>("test", size, 3);
      const auto column = [&](const auto& block, Index j) {
        return Array<ComplexDouble, Exec>(block.data() + j * size, size);
      };
      for (Index j = 0; j < 3; ++j)
        Kokkos::deep_copy(column(x, j),
                          own_part<ComplexDouble>(slabs, random_phasors(slabs.grid(), j)));
      H.apply_block(Exec(), x, y, 3);
      for (Index j = 0; j < 3; ++j) {
        EXPECT_LT(relative_error(whole_of(slabs, column(y, j)),
                                 product_with(H, slabs, random_phasors(slabs.grid(), j))),
                  1e-15);
      }
    });
  }
}

/// The frequency that gives 4.5 points per wavelength.
constexpr double too_coarse_for_two_grids = 1 / 4.5;

TEST(SparseDirect, ThePlanFollowsTheMachine) {
  WaveTask task{compact_medium({60, 60, 60}, 10), {1, 3, 0}, 0.3, too_coarse_for_two_grids, 10};
  task.machine = typical_machine(false);
  task.machine->processor.gemm_rate *= 30;
  EXPECT_TRUE(plan_waves(task, {}).direct);
  task.machine->processor.gemm_rate /= 900;
  const WavePlan plan = plan_waves(task, {});
  EXPECT_FALSE(plan.direct);
  const HelmholtzJob job = job_for(task, {}, KrylovOptions().restart);
  EXPECT_DOUBLE_EQ(plan.seconds_per_shot,
                   job.typical_iterations() * job.step_seconds(*task.machine, job.grid[0], 1));
}

TEST(SparseDirect, ThePlanFollowsShotsSizeAndMemory) {
  WaveTask task{compact_medium({60, 60, 60}, 10), {1, 3, 0}, 0.3, too_coarse_for_two_grids, 1};
  EXPECT_FALSE(plan_waves(task, {}).direct);
  task.shots = 500;
  const WavePlan roomy = plan_waves(task, {});
  EXPECT_TRUE(roomy.direct);
  StrategyChoice tight;
  tight.memory = roomy.bytes / 10;
  EXPECT_FALSE(plan_waves(task, tight).direct);
  tight.method = Method::direct;
  EXPECT_THROW(plan_waves(task, tight), OutOfMemory);
  task.ranks = 32;
  EXPECT_LT(plan_waves(task, {Method::direct}).bytes, roomy.bytes / 5);
}

}  // namespace
}  // namespace lytikos::test
