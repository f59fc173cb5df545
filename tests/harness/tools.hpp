#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include <Kokkos_Core.hpp>

namespace lytikos::test {

/// Listens to Kokkos Tools while it lives. There can be one at a time.
class Observer {
 public:
  Observer();
  ~Observer();
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;

  struct Download {
    std::string region;  ///< the innermost
    std::uint64_t bytes;
  };

  /// A kernel, or a call of a vendor's library, whose label is its region's.
  struct Launch {
    std::string label;
    std::vector<std::string> regions;
    /// As device_id gives it; zero for a vendor's call.
    std::uint32_t instance;
  };

  /// The launches within a region, or all.
  int launches_in(const std::string& region = "") const;

  std::vector<Launch> launches;
  /// The kernels launched outside Kokkos Kernels.
  std::set<std::string> kernels;
  /// The views allocated outside Kokkos Kernels, in order.
  std::vector<std::string> allocations;
  std::set<std::string> regions;
  /// Copies from a device to the host.
  std::vector<Download> downloads;
  /// The open regions at each copy in any direction, and at each reduction.
  std::vector<std::vector<std::string>> copies_and_reductions;

 private:
  Kokkos::Tools::Experimental::EventSet before_;
};

}  // namespace lytikos::test
