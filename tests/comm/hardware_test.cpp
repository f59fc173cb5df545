#include "comm/src/hardware.hpp"

#include <filesystem>
#include <string>
#include <thread>
#include <vector>

#include <gtest/gtest.h>
#include <sched.h>

namespace lytikos::test {
namespace {

TEST(CommHardware, ASetOfProcessorsHasAnySize) {
  EXPECT_EQ(ProcessorSet("0-2,5000").members(), (std::vector{0, 1, 2, 5000}));
  EXPECT_EQ(ProcessorSet("0,1,2,5000").list(), "0-2,5000");
  EXPECT_EQ(ProcessorSet().list(), "");
}

TEST(CommHardware, AThreadsMaskDoesNotNarrowTheJob) {
  const std::vector<int> before = processors_of_this_thread();
  ASSERT_FALSE(before.empty());
  std::thread([&] {
    cpu_set_t last{};
    CPU_SET(before.back(), &last);
    ASSERT_EQ(sched_setaffinity(0, sizeof last, &last), 0);
    EXPECT_EQ(processors_of_this_thread(), std::vector{before.back()});
    EXPECT_EQ(cores_among({before.back()}).members().size(), 1U);
    EXPECT_GE(processors_of_job().size(), before.size());
  }).join();
  EXPECT_EQ(processors_of_this_thread(), before);
}

TEST(CommHardware, TheWayToADeviceEndsAsInTheKernelsTree) {
  EXPECT_EQ(bridges_to("ffff:ff:1f.7"), "");
  std::error_code absent;
  for (const auto& device : std::filesystem::directory_iterator("/sys/bus/pci/devices", absent)) {
    const std::string address = device.path().filename(), way = bridges_to(address);
    if (way.empty()) continue;  // hwloc does not list a bridge among the devices.
    const std::string folder = std::filesystem::canonical(device.path());
    EXPECT_EQ(way.rfind("/pci", 0), 0U);
    EXPECT_EQ(way.substr(way.rfind('/')), folder.substr(folder.rfind('/')));
  }
}

}  // namespace
}  // namespace lytikos::test
