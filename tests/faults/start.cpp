#include <cstdlib>

#include "comm/adapters/startup/start_kokkos.hpp"
#include "comm/internal/cores.hpp"
#include "comm/src/launcher.hpp"
#include "tests/harness/ranks.hpp"
#include "tests/harness/variable.hpp"

namespace lytikos::test {
namespace {

TEST(FaultsStart, RanksTakeDevicesInTurnUnlessTheUserChose) {
  using Words = std::vector<std::string>;
  if (std::getenv("KOKKOS_DEVICE_ID") != nullptr)
    GTEST_SKIP() << "this run has a choice of its own";
  EXPECT_EQ(with_device({"p"}, 6, 4), (Words{"p", "--kokkos-device-id=2"}));
  EXPECT_EQ(with_device({"p"}, 3, 1), (Words{"p", "--kokkos-device-id=0"}));
  EXPECT_EQ(with_device({"p"}, 3, 0), Words{"p"});
  const Words chosen{"p", "--kokkos-device-id=1"};
  EXPECT_EQ(with_device(chosen, 2, 4), chosen);
  setenv("KOKKOS_DEVICE_ID", "1", 1);
  EXPECT_EQ(with_device({"p"}, 2, 4), Words{"p"});
  unsetenv("KOKKOS_DEVICE_ID");
}

TEST(FaultsStart, APartOfTheJobKnowsItsPlaceAmongAllRanksOfTheNode) {
  on_ranks(4, {}, [](const Communicator& job) {
    const Communicator grid = job.split(job.rank() / 2, job.rank());
    const Variable ranks("OMPI_COMM_WORLD_LOCAL_SIZE", "4000");
    {
      const Variable rank("OMPI_COMM_WORLD_LOCAL_RANK", std::to_string(job.rank()));
      EXPECT_EQ(place_on_node(grid).rank, job.rank());
      EXPECT_LE(share_of_cores(grid), std::thread::hardware_concurrency() / 4000.0);
    }
    // As an outer launcher leaves them.
    const Variable stale("OMPI_COMM_WORLD_LOCAL_RANK", "0");
    EXPECT_EQ(place_on_node(grid).rank, grid.node().rank());
  });
}

}  // namespace
}  // namespace lytikos::test
