// The limits that a batch system or a container sets through Linux's control groups, of version 1
// or 2, on this process's group or on any above it.
#pragma once

#include <string>

namespace lytikos {

/// The bytes that the tightest group has left, or infinity. `root` stands before each path.
double free_in_control_group(const std::string& root = "");

struct CpuQuota {
  /// The time that the group may take, in cores; infinity if no group limits it.
  double cores;
  /// Processes that give the same folder share that time.
  std::string folder;
};
CpuQuota cpu_quota(const std::string& root = "");

/// The number after `key` in a file of the kernel's, or its first word if there is no key.
double read_kernel_figure(const std::string& path, const std::string& key, double otherwise);

}  // namespace lytikos
