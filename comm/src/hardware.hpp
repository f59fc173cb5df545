// What hwloc knows of this node. Processors are hardware threads, numbered as the system does it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

struct hwloc_bitmap_s;

namespace lytikos {

/// A set of processors, held in one of hwloc's bitmaps.
class ProcessorSet {
 public:
  /// Reads a list such as "0-3,8".
  explicit ProcessorSet(const std::string& list = "");

  /// Returns the set as a list such as "0-3,8".
  std::string list() const;
  std::vector<int> members() const;
  hwloc_bitmap_s* bitmap() const { return bitmap_.get(); }

 private:
  std::unique_ptr<hwloc_bitmap_s, void (*)(hwloc_bitmap_s*)> bitmap_;
};

/// Returns the processors in the calling thread's affinity mask.
std::vector<int> processors_of_this_thread();

/// Returns the processors that a batch system or a container gives the whole job on this node.
std::vector<int> processors_of_job();

/// Returns the cores that hold the processors. A core goes by its first processor, since a second
/// one adds nothing to GEMM or to bandwidth.
ProcessorSet cores_among(const std::vector<int>& processors);

/// Returns the number of the socket that holds all the processors, if one socket does.
std::optional<int> socket_holding(const std::vector<int>& processors);

/// Returns the way from the host to a PCI device, such as "/pci0000:00/0000:00:01.0/0000:01:00.0".
/// The result is empty if the node shows no device at that address.
std::string bridges_to(const std::string& bus_address);

}  // namespace lytikos
