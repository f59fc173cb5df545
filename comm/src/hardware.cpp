#include "comm/src/hardware.hpp"

#include <array>
#include <cstdio>
#include <new>

#include <hwloc.h>
#include <hwloc/linux.h>

#include <lytikos/core/error.hpp>

namespace lytikos {
namespace {

using HwlocTree = std::unique_ptr<hwloc_topology, void (*)(hwloc_topology*)>;

/// Loads the node's processors and the two given kinds of objects. Every further kind takes time.
HwlocTree load_hwloc_tree(const std::array<hwloc_obj_type_t, 2>& kinds) {
  hwloc_topology_t handle = nullptr;
  if (hwloc_topology_init(&handle) != 0) throw Error("hwloc cannot start");
  HwlocTree tree(handle, hwloc_topology_destroy);
  // Ranks in different control groups must number the cores alike.
  hwloc_topology_set_flags(handle, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
  // The x86 component would move the caller's thread to each processor in turn.
  hwloc_topology_set_components(handle, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
  hwloc_topology_set_all_types_filter(handle, HWLOC_TYPE_FILTER_KEEP_NONE);
  for (const hwloc_obj_type_t kind : kinds)
    hwloc_topology_set_type_filter(handle, kind, HWLOC_TYPE_FILTER_KEEP_ALL);
  if (hwloc_topology_load(handle) != 0) throw Error("hwloc cannot describe this node");
  return tree;
}

hwloc_topology_t processor_tree() {
  static const HwlocTree tree = load_hwloc_tree({HWLOC_OBJ_PACKAGE, HWLOC_OBJ_CORE});
  return tree.get();
}

/// Returns the core or the socket that holds a processor, or null if the system names none.
hwloc_obj_t holder_of(int processor, hwloc_obj_type_t kind) {
  hwloc_obj_t thread = hwloc_get_pu_obj_by_os_index(processor_tree(), processor);
  return thread == nullptr ? nullptr
                           : hwloc_get_ancestor_obj_by_type(processor_tree(), kind, thread);
}

std::vector<int> bits_set_in(hwloc_const_bitmap_t bitmap) {
  std::vector<int> members;
  for (int bit = hwloc_bitmap_first(bitmap); bit >= 0; bit = hwloc_bitmap_next(bitmap, bit))
    members.push_back(bit);
  return members;
}

/// Returns the name that Linux gives a PCI device or a bridge.
std::string pci_name_of(const hwloc_obj& part) {
  std::array<char, 32> name{};
  const bool is_bridge = part.type == HWLOC_OBJ_BRIDGE;
  if (is_bridge && part.attr->bridge.upstream_type == HWLOC_OBJ_BRIDGE_HOST) {
    const auto& bus = part.attr->bridge.downstream.pci;
    std::snprintf(name.data(), name.size(), "pci%04x:%02x", bus.domain, bus.secondary_bus);
  } else {
    const auto& at = is_bridge ? part.attr->bridge.upstream.pci : part.attr->pcidev;
    std::snprintf(name.data(), name.size(), "%04x:%02x:%02x.%x", at.domain, at.bus, at.dev,
                  at.func);
  }
  return name.data();
}

}  // namespace

ProcessorSet::ProcessorSet(const std::string& list)
    : bitmap_(hwloc_bitmap_alloc(), hwloc_bitmap_free) {
  if (!bitmap_) throw std::bad_alloc();
  hwloc_bitmap_list_sscanf(bitmap(), list.c_str());
}

std::string ProcessorSet::list() const {
  std::string text(hwloc_bitmap_list_snprintf(nullptr, 0, bitmap()), ' ');
  hwloc_bitmap_list_snprintf(text.data(), text.size() + 1, bitmap());
  return text;
}

std::vector<int> ProcessorSet::members() const { return bits_set_in(bitmap()); }

std::vector<int> processors_of_this_thread() {
  const ProcessorSet mask;
  // hwloc_get_cpubind would ignore the mask wherever HWLOC_XMLFILE is set.
  hwloc_linux_get_tid_cpubind(processor_tree(), 0, mask.bitmap());
  return mask.members();
}

std::vector<int> processors_of_job() {
  return bits_set_in(hwloc_topology_get_allowed_cpuset(processor_tree()));
}

ProcessorSet cores_among(const std::vector<int>& processors) {
  ProcessorSet cores;
  for (const int processor : processors) {
    const hwloc_obj* core = holder_of(processor, HWLOC_OBJ_CORE);
    hwloc_bitmap_set(cores.bitmap(),
                     core == nullptr ? processor : hwloc_bitmap_first(core->cpuset));
  }
  return cores;
}

std::optional<int> socket_holding(const std::vector<int>& processors) {
  const hwloc_obj* socket = nullptr;
  for (const int processor : processors) {
    const hwloc_obj* own = holder_of(processor, HWLOC_OBJ_PACKAGE);
    if (own == nullptr || (socket != nullptr && own != socket)) return std::nullopt;
    socket = own;
  }
  return socket == nullptr ? std::nullopt : std::optional(static_cast<int>(socket->os_index));
}

std::string bridges_to(const std::string& bus_address) {
  static const HwlocTree tree = load_hwloc_tree({HWLOC_OBJ_BRIDGE, HWLOC_OBJ_PCI_DEVICE});
  std::string path;
  for (const hwloc_obj* part = hwloc_get_pcidev_by_busidstring(tree.get(), bus_address.c_str());
       part != nullptr && hwloc_obj_type_is_io(part->type) != 0; part = part->parent)
    path.insert(0, "/" + pci_name_of(*part));
  return path;
}

}  // namespace lytikos
