#include "core/internal/control_group.hpp"

#include <filesystem>
#include <fstream>

#include <gtest/gtest.h>
#include <unistd.h>

namespace lytikos::test {
namespace {

/// The kernel's files, in a folder of this rank's own.
class CommControlGroup : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(root); }

  void put(const std::string& path, const std::string& text) const {
    std::filesystem::create_directories(std::filesystem::path(root + path).parent_path());
    std::ofstream(root + path) << text;
  }

  const std::string root = testing::TempDir() + "/groups-" + std::to_string(getpid());
};

TEST_F(CommControlGroup, Version2CountsTmpfsAndEveryLevel) {
  put("/proc/self/cgroup", "0::/job/step\n");
  EXPECT_GT(free_in_control_group(root), 1e300);
  put("/sys/fs/cgroup/job/step/memory.max", "max\n");
  put("/sys/fs/cgroup/job/memory.max", "1000\n");
  put("/sys/fs/cgroup/job/memory.stat", "anon 100\nfile 700\nshmem 300\nanon_thp 50\n");
  EXPECT_EQ(free_in_control_group(root), 600);
  put("/sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
  put("/sys/fs/cgroup/job/cpu.max", "150000 100000\n");
  put("/sys/fs/cgroup/cpu.max", "800000 100000\n");
  EXPECT_EQ(cpu_quota(root).cores, 1.5);
}

TEST_F(CommControlGroup, Version1IsFoundAlsoWhereAContainerSeesOnlyItsOwnGroup) {
  put("/proc/self/cgroup",
      "5:cpuset:/other\n4:memory:/slurm/job\n3:cpu,cpuacct:/docker/abc\n0::/\n");
  put("/sys/fs/cgroup/memory/slurm/job/memory.limit_in_bytes", "1000\n");
  put("/sys/fs/cgroup/memory/slurm/job/memory.stat", "rss 1\ntotal_rss 100\ntotal_shmem 50\n");
  put("/sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  EXPECT_EQ(free_in_control_group(root), 850);
  put("/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  put("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_GT(cpu_quota(root).cores, 1e300);
  put("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  EXPECT_EQ(cpu_quota(root).cores, 0.5);
}

}  // namespace
}  // namespace lytikos::test
