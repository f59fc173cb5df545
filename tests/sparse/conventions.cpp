#include <cstring>
#include <iostream>

#include <lytikos/core/compat/device.hpp>
#include <lytikos/sparse/survey.hpp>

#include "tests/harness/device_counts.hpp"
#include "tests/harness/traffic.hpp"
#include "tests/sparse/problems.hpp"

namespace lytikos::test {
namespace {

TEST(SparseConventions, StepsAllocateNothingAndDownloadOnlyMessages) {
  const Medium medium = rough_medium({14, 12, 12}, 2);
  on_each_cut(medium.grid(), [&](const Slabs& slabs) {
    const Exec exec;
    const auto b = own_part<ComplexDouble>(slabs, random_phasors(medium.grid(), 9));
    Observer observer;
    const HelmholtzOperator<ComplexDouble> H(exec, slabs, medium, 0.1);
    const Multigrid M(exec, H);
    for (const Method method : all_methods) {
      std::vector<std::size_t> allocated;
      const auto note = [&](double) { allocated.push_back(observer.allocations.size()); };
      EXPECT_FALSE(Krylov{method}(exec, H, M, b, H.make_vector(exec), {0, 5, note}));
      EXPECT_EQ(allocated, std::vector(5, allocated.at(0)));
    }
    for (const auto& [region, bytes] : observer.downloads) {
      EXPECT_TRUE(region == "lytikos::message" || bytes <= 64) << bytes << " bytes in " << region;
    }
    std::set<std::string> labels = observer.kernels;
    labels.insert(observer.allocations.begin(), observer.allocations.end());
    for (const std::string& label : labels) {
      // Kokkos destroys views, and takes scratch memory for its sums, under its own name.
      EXPECT_TRUE(label.rfind("lytikos::", 0) == 0 || label.rfind("Kokkos::", 0) == 0) << label;
    }
  });
}

TEST(SparseConventions, AVCycleOfFourLevelsWaitsAtMostEightTimes) {
  const Medium medium = rough_medium({170, 12, 12}, 2);
  const ForceDeviceShape shape;
  // By default, and with every level on several ranks, as on a large grid.
  for (const Index grain : {0, 1}) {
    on_ranks(3, tuned({{}, {}, {}, grain}), [&](const Communicator& comm) {
      const HelmholtzOperator<ComplexDouble> H(Exec(), Slabs(comm, medium.grid()), medium, 0.1);
      const Multigrid M(Exec(), H);
      const auto b = H.make_vector(Exec()), x = H.make_vector(Exec());
      const long before = traffic.waits;
      M.apply(Exec(), b, x);
      const double waits = comm.max(double(traffic.waits - before));
      if (comm.rank() == 0) std::cout << waits << " waits with grain " << grain << '\n';
      EXPECT_EQ(M.levels(), 4);
      EXPECT_GE(waits, 4);
      EXPECT_LE(waits, 8);
    });
  }
}

TEST(SparseConventions, CoarseLevelsOf27PointsGatherOnFewerRanks) {
  const Medium medium = compact_medium({90, 8, 8}, 2);
  std::vector<double> messages;
  for (const Index grain : {0, 1}) {
    on_ranks(3, tuned({{}, {}, {}, grain}), [&](const Communicator& comm) {
      const HelmholtzOperator<ComplexDouble> H(Exec(), Slabs(comm, medium.grid()), medium, 0.05);
      const Multigrid M(Exec(), H);
      const long before = traffic.messages;
      M.apply(Exec(), H.make_vector(Exec()), H.make_vector(Exec()));
      messages.push_back(comm.sum(double(traffic.messages - before)));
    });
  }
  EXPECT_TRUE(messages.empty() || messages[0] < 0.75 * messages[1])
      << testing::PrintToString(messages);
}

TEST(SparseConventions, AGradientBlocksTheHostFewTimesOutsideItsSolves) {
  if (is_emulated()) GTEST_SKIP() << "the grid is too large for the emulator";
  const ForceDeviceShape shape;
  const Medium medium = compact_medium({110, 110, 110}, 8);
  on_ranks(1, {}, [&](const Communicator& comm) {
    WaveModel model = model_of(comm, medium, unchecked({{}, 8}));
    const Survey survey{{{0.1, {{{50, 50, 50}}}}}, {{52, 50, 50}}};
    const SurveyOptions options{{Method::bicgstab, Preconditioning::multigrid}, {0.5}};
    SurveySolver<ComplexDouble> solver(Exec(), model, survey, options);
    const Observer observer;
    EXPECT_TRUE(solver.gradient(Exec(), {{1.0}}));
    const auto count = std::count_if(
        observer.copies_and_reductions.begin(), observer.copies_and_reductions.end(),
        [](const auto& regions) { return regions.empty() || regions[0] != "lytikos::bicgstab"; });
    std::cout << count << " copies and reductions\n";
    EXPECT_GT(count, 0);
    EXPECT_LE(count, 30);
  });
}

/// How much `count` grows in one step of a method, after the first.
long growth_in_a_step(const Communicator& comm, Method method, bool multigrid, const long& count) {
  const Medium medium = rough_medium({14, 12, 12}, 2);
  const Slabs slabs(comm, medium.grid());
  const Exec exec;
  const HelmholtzOperator<ComplexDouble> H(exec, slabs, medium, 0.1);
  const auto b = own_part<ComplexDouble>(slabs, random_phasors(medium.grid(), 9));
  std::vector<long> counts;
  const KrylovOptions options{0, 3, [&](double) { counts.push_back(count); }};
  const Krylov solve{method};
  EXPECT_FALSE(multigrid ? solve(exec, H, Multigrid(exec, H), b, H.make_vector(exec), options)
                         : solve(exec, H, b, H.make_vector(exec), options));
  return counts.at(2) - counts.at(1);
}

// One for α and one for β, which no form of the method with the same rounding can do without.
TEST(SparseConventions, AStepOfBicgOrCocgSumsTwiceAndWaitsForTheDeviceTwice) {
  const ForceDeviceShape shape;
  for (const Method method : {Method::bicg, Method::cocg}) {
    for (const bool multigrid : {false, true}) {
      on_ranks(2, {}, [&](const Communicator& comm) {
        EXPECT_EQ(growth_in_a_step(comm, method, multigrid, traffic.reductions), 2);
      });
      if (!is_device<Exec> || !tools_see_instances) continue;
      on_ranks(1, {}, [&](const Communicator& comm) {
        const Observer observer;
        static const std::vector<Observer::Launch>* launches = nullptr;
        static std::size_t finished = 0;
        static long waits = 0;
        launches = &observer.launches;
        Kokkos::Tools::Experimental::set_begin_fence_callback(
            [](const char* name, std::uint32_t, std::uint64_t*) {
              // Kokkos also waits for its tools, and on SYCL for the buffer of a kernel's
              // arguments.
              const auto has = [&](const char* part) { return std::strstr(name, part) != nullptr; };
              if (has("Kokkos::Tools") || has("SYCLInternal")) return;
              // A second fence with no kernel in between finds the device idle.
              if (std::exchange(finished, launches->size()) != launches->size()) ++waits;
            });
        EXPECT_EQ(growth_in_a_step(comm, method, multigrid, waits), 2);
      });
    }
  }
}

TEST(SparseConventions, TheInteriorIsQueuedBeforeTheHostWaitsForHalos) {
  if (is_device<Exec> && !has_second_instance()) GTEST_SKIP() << "this build has one instance";
  const Medium medium = rough_medium({14, 6, 6}, 0);
  const ForceDeviceShape shape;
  on_ranks(2, {}, [&](const Communicator& comm) {
    const HelmholtzOperator<ComplexDouble> H(Exec(), Slabs(comm, medium.grid()), medium, 0.1);
    const auto x = H.make_vector(Exec()), y = H.make_vector(Exec());
    const Observer restores_the_callbacks;
    static std::vector<long> sent_before_kernel;
    sent_before_kernel.clear();
    Kokkos::Tools::Experimental::set_begin_parallel_for_callback(
        [](const char*, std::uint32_t, std::uint64_t*) {
          sent_before_kernel.push_back(traffic.messages);
        });
    Kokkos::Tools::Experimental::set_begin_fence_callback(
        [](const char* name, std::uint32_t, std::uint64_t*) {
          EXPECT_EQ(std::strstr(name, "Global Fence"), nullptr);
        });
    const long start = traffic.messages;
    H.apply(Exec(), x, y);
    EXPECT_EQ(sent_before_kernel, (std::vector{start, start + 1, start + 1}));
  });
}

TEST(SparseConventions, KernelsRunOnTheInstanceThatWasPassedIn) {
  if (!InstancesInUse::can_be_seen())
    GTEST_SKIP() << "it needs two instances that can be told apart";
  const Medium medium = rough_medium({14, 6, 6}, 2);
  const Exec own = *make_urgent_instance(Exec());
  // An old Kokkos makes an instance with a kernel on the default one.
  const auto for_halos = make_urgent_instance(own);
  on_ranks(2, {}, [&](const Communicator& comm) {
    const InstancesInUse used;
    const HelmholtzOperator<ComplexDouble> H(own, Slabs(comm, medium.grid()), medium, 0.1);
    const auto b = H.make_vector(own), x = H.make_vector(own);
    Wavefield(H).radiate(own, {{{4.5, 1.2, 2.7}}}, b);
    for (const Method method : all_methods) {
      EXPECT_FALSE(Krylov{method}(own, H, Multigrid(own, H), b, x, {0, 2}));
    }
    EXPECT_EQ(used.ids(), std::set{InstancesInUse::id_of(own)});
  });
}

template <class Space>
Phasors solution_on(const Slabs& slabs, const Medium& medium) {
  const Space exec;
  const HelmholtzOperator<ComplexDouble, Space> H(exec, slabs, medium, 0.1);
  const auto b = H.make_vector(exec), x = H.make_vector(exec);
  Wavefield(H).radiate(exec, {{{4.5, 1.2, 2.7}}}, b);
  EXPECT_TRUE(bicg(exec, H, Multigrid(exec, H), b, x, {1e-10}));
  return whole_of<Space>(slabs, x);
}

TEST(SparseConventions, HostRanksWorkBesideDeviceRanks) {
  const Medium medium = rough_medium({10, 4, 5}, 3);
  on_ranks(3, {}, [&](const Communicator& comm) {
    const Slabs slabs(comm, medium.grid(), {3, 1, 2});
    const Phasors expected = solution_on<Exec>(slabs, medium);
    const ForceDeviceShape shape(comm.rank() != 1);
    const Phasors mixed = comm.rank() == 1 ? solution_on<HostExecution>(slabs, medium)
                                           : solution_on<Exec>(slabs, medium);
    EXPECT_LT(relative_error(mixed, expected), 1e-8);
  });
}

}  // namespace
}  // namespace lytikos::test
