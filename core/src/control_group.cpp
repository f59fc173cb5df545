#include "core/internal/control_group.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <vector>

namespace lytikos {
namespace {

/// From this process's group up. Version 2 has one tree for all controllers, which lists none.
std::vector<std::string> group_folders(const std::string& root, const std::string& controller) {
  std::vector<std::string> folders;
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    const bool listed = ("," + controllers + ",").find("," + controller + ",") != std::string::npos;
    if (!listed && !controllers.empty()) continue;
    const std::string tree = root + "/sys/fs/cgroup/" + (listed ? controller : "");
    for (std::filesystem::path group = path;; group = group.parent_path()) {
      folders.push_back(tree + group.string() + "/");
      if (!group.has_relative_path()) break;
    }
  }
  return folders;
}

}  // namespace

double read_kernel_figure(const std::string& path, const std::string& key, double otherwise) {
  std::ifstream file(path);
  for (std::string word; !key.empty() && word != key && file >> word;) continue;
  double figure = 0;
  return file >> figure ? figure : otherwise;
}

double free_in_control_group(const std::string& root) {
  double least = HUGE_VAL;
  for (const std::string& folder : group_folders(root, "memory")) {
    const std::string files = folder + "memory.";
    const auto limit = [&](const char* name) {
      return read_kernel_figure(files + name, "", HUGE_VAL);
    };
    const auto used = [&](const char* key) { return read_kernel_figure(files + "stat", key, 0); };
    // The cache of files gives way, but for that of tmpfs, which has nowhere to go.
    least = std::min({least, limit("max") - used("anon") - used("shmem"),
                      limit("limit_in_bytes") - used("total_rss") - used("total_shmem")});
  }
  return std::max(least, 0.0);
}

CpuQuota cpu_quota(const std::string& root) {
  CpuQuota least{HUGE_VAL, ""};
  for (const std::string& folder : group_folders(root, "cpu")) {
    double time = read_kernel_figure(folder + "cpu.cfs_quota_us", "", 0);
    double period = read_kernel_figure(folder + "cpu.cfs_period_us", "", 0);
    if (time <= 0) std::ifstream(folder + "cpu.max") >> time >> period;
    if (time > 0 && time / period < least.cores) least = {time / period, folder};
  }
  return least;
}

}  // namespace lytikos
