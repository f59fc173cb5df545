// What the steps of a solve cost a GPU, as the CUDA emulator counts it.
#include <iostream>

#include <lytikos/sparse/separable.hpp>

#include "sparse/src/preconditioners/two_grid.hpp"
#include "tests/harness/device_counts.hpp"
#include "tests/sparse/problems.hpp"

namespace lytikos::test {
namespace {

class DeviceCosts : public testing::Test {
 protected:
  using Helmholtz = HelmholtzOperator<ComplexDouble>;

  void SetUp() override {
    if (!is_emulated()) GTEST_SKIP() << "only the emulator counts these";
  }

  /// Returns the counts of `steps` steps that follow the first. `precondition` makes the
  /// preconditioner from the operator.
  template <class Precondition>
  static emulator::Counts steps_of(Method method, const Medium& medium, int steps,
                                   const Precondition& precondition) {
    const Slabs slabs(Communicator(MPI_COMM_SELF), medium.grid());
    const Helmholtz H(Exec(), slabs, medium, 0.1);
    const auto b = own_part<ComplexDouble>(slabs, random_phasors(medium.grid(), 9));
    std::optional<DeviceCounts> counting;
    emulator::Counts counts;
    int step = 0;
    const auto after_step = [&](double) {
      if (++step == 1) counting.emplace();
      if (step == 1 + steps) counts = *counting;
    };
    const KrylovOptions options{0, 2 + steps, after_step};
    if constexpr (std::is_null_pointer_v<Precondition>)
      EXPECT_FALSE(Krylov{method}(Exec(), H, b, H.make_vector(Exec()), options));
    else
      EXPECT_FALSE(Krylov{method}(Exec(), H, precondition(H), b, H.make_vector(Exec()), options));
    EXPECT_GT(step, steps);
    return counts;
  }

  static Multigrid<ComplexDouble> multigrid(const Helmholtz& H) { return {Exec(), H}; }
  static Separable<ComplexDouble> separable(const Helmholtz& H) { return {Exec(), H}; }
};

bool mentions(const std::string& text, const char* part) { return text.find(part) != text.npos; }

TEST_F(DeviceCosts, StencilKernelsFitTwoBlocksOnAMultiprocessorAndLoadWholeSectors) {
  std::map<std::string, emulator::KernelCounts> kernels;
  // Its rows have 126 nodes, so that few of them start a sector of their own.
  for (const Medium& medium : {rough_medium({6, 12, 122}, 2), compact_medium({6, 12, 122}, 2)}) {
    for (const Method method : all_methods) {
      kernels.merge(steps_of(method, medium, 1, nullptr).kernels);
      kernels.merge(steps_of(method, medium, 1, multigrid).kernels);
    }
  }
  kernels.merge(steps_of(Method::bicgstab, compact_medium({6, 6, 6}, 2), 1, separable).kernels);
  int stencils = 0, most_registers = 0;
  double most_sectors = 0;
  for (const auto& [name, kernel] : kernels) {
    EXPECT_FALSE(mentions(name, "constant_memory")) << name;
    if (!mentions(name, "lytikos::March<")) continue;
    ++stencils;
    const double sectors = double(kernel.sectors) / double(kernel.least_sectors);
    EXPECT_LE(kernel.registers, 128) << name;
    EXPECT_EQ(kernel.stack_bytes, 0) << name;
    EXPECT_LE(sectors, 1.25) << name;
    most_registers = larger(most_registers, kernel.registers);
    most_sectors = larger(most_sectors, sectors);
  }
  std::cout << stencils << " stencil kernels: at most " << most_registers << " registers, and "
            << most_sectors << " times the least sectors\n";
  EXPECT_GE(stencils, 11);
}

TEST_F(DeviceCosts, ABlockProductIsOneKernel) {
  for (const Medium& medium : {rough_medium({6, 5, 7}, 2), compact_medium({6, 5, 7}, 2)}) {
    const Helmholtz H(Exec(), Slabs(Communicator(MPI_COMM_SELF), medium.grid()), medium, 0.1);
    const Array<ComplexDouble, Exec> x("test", 8 * H.local_size()), y("test", x.size());
    H.apply_block(Exec(), x, y, 8);
    Exec().fence();
    DeviceCounts counting;
    H.apply_block(Exec(), x, y, 8);
    Exec().fence();
    ASSERT_EQ(counting.kernels.size(), 1U);
    EXPECT_EQ(counting.kernels.begin()->second.launches, 1);
  }
}

TEST_F(DeviceCosts, AStepOfBicgOrCocgWaitsTwice) {
  const Medium medium = rough_medium({14, 12, 12}, 2);
  for (const Method method : {Method::bicg, Method::cocg}) {
    EXPECT_EQ(steps_of(method, medium, 1, nullptr).host_waits, 2);
    EXPECT_EQ(steps_of(method, medium, 1, multigrid).host_waits, 2);
  }
}

TEST_F(DeviceCosts, AStepOfGmresWaitsAtMostThreeTimes) {
  constexpr int steps = 25;
  const auto waits =
      steps_of(Method::gmres, compact_medium({14, 12, 12}, 2), steps, multigrid).host_waits;
  std::cout << double(waits) / steps << " waits in a step\n";
  EXPECT_GE(waits, steps);
  EXPECT_LE(waits, 3 * steps);
}

TEST_F(DeviceCosts, TheSeparablePreconditionerMultipliesItsPlanesInBatches) {
  const auto calls =
      steps_of(Method::bicgstab, compact_medium({56, 56, 56}, 4), 1, separable).vendor_calls;
  std::cout << calls.at("gemm") << " GEMM calls in a step\n";
  EXPECT_LE(calls.at("gemm"), 12);
}

TEST_F(DeviceCosts, ATwoGridCycleHasFewLaunchesAndNoWait) {
  const Medium medium = compact_medium({14, 12, 12}, 3);
  const Helmholtz H(Exec(), Slabs(Communicator(MPI_COMM_SELF), medium.grid()), medium, 0.1);
  const auto M = two_grid(Exec(), H, /*compression=*/0, nullptr);
  const Array<ComplexFloat, Exec> b("test", 4 * H.local_size()), x("test", b.size());
  const auto launches_for = [&](Index columns) {
    M->apply_block(Exec(), b, x, columns);
    Exec().fence();
    DeviceCounts counting;
    M->apply_block(Exec(), b, x, columns);
    Exec().fence();
    EXPECT_EQ(counting.host_waits, 1);
    Index launches = 0;
    for (const auto& [name, kernel] : counting.kernels) launches += kernel.launches;
    return launches;
  };
  const Index one = launches_for(1), four = launches_for(4);
  std::cout << one << " launches for one column, and " << four << " for four\n";
  EXPECT_LE(one, 60);
  EXPECT_LE(four - one, 3 * 13);
}

}  // namespace
}  // namespace lytikos::test
