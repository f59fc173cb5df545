#include <cstdlib>

#include <gtest/gtest.h>

#include "comm/adapters/startup/start_kokkos.hpp"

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

}  // namespace
}  // namespace lytikos::test
