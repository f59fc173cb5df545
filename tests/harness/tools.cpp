#include "tests/harness/tools.hpp"

#include <algorithm>
#include <mutex>

#include <lytikos/core/compat/spaces.hpp>

namespace lytikos::test {
namespace {

namespace tools = Kokkos::Tools::Experimental;

Observer* listener = nullptr;
std::vector<std::string> open_regions;

bool inside_kokkos_kernels() {
  return std::any_of(open_regions.begin(), open_regions.end(),
                     [](const std::string& name) { return name.rfind("KokkosBlas", 0) == 0; });
}

void note_kernel(const char* name, std::uint32_t instance, std::uint64_t*) {
  listener->launches.push_back({name, open_regions, instance});
  if (!inside_kokkos_kernels()) listener->kernels.insert(name);
}

void note_reduction(const char* name, std::uint32_t instance, std::uint64_t* id) {
  listener->copies_and_reductions.push_back(open_regions);
  note_kernel(name, instance, id);
}

void note_copy(Kokkos::Tools::SpaceHandle to, const char*, const void*,
               Kokkos::Tools::SpaceHandle from, const char*, const void*, std::uint64_t bytes) {
  listener->copies_and_reductions.push_back(open_regions);
  const std::string device = DefaultMemory::name();
  if (from.name != device || to.name == device) return;
  listener->downloads.push_back({open_regions.empty() ? "" : open_regions.back(), bytes});
}

void note_allocation(Kokkos::Tools::SpaceHandle, const char* label, const void*,
                     std::uint64_t bytes) {
  const std::string name = label;
  // On a GPU, Kokkos 4.6 asks for no bytes of global scratch memory at each launch of teams.
  if (bytes == 0 && name.find("TeamScratchMemory") != name.npos) return;
  if (inside_kokkos_kernels()) return;
  // Each OpenMP thread allocates scratch memory of its own, which has no label.
  static std::mutex adding;
  const std::lock_guard lock(adding);
  listener->allocations.push_back(name == "[unlabeled]" ? "Kokkos::scratch" : name);
}

}  // namespace

Observer::Observer() : before_(tools::get_callbacks()) {
  listener = this;
  tools::set_begin_parallel_for_callback(note_kernel);
  tools::set_begin_parallel_reduce_callback(note_reduction);
  tools::set_begin_deep_copy_callback(note_copy);
  tools::set_allocate_data_callback(note_allocation);
  tools::set_push_region_callback([](const char* name) {
    listener->regions.insert(name);
    const std::string label = name;
    const bool vendors = label.rfind("lytikos::", 0) == 0 || label.find("[TPL_") != label.npos;
    if (vendors && label.back() == ']') listener->launches.push_back({label, open_regions, 0});
    open_regions.emplace_back(name);
  });
  tools::set_pop_region_callback([] { open_regions.pop_back(); });
}

int Observer::launches_in(const std::string& region) const {
  return static_cast<int>(std::count_if(launches.begin(), launches.end(), [&](const Launch& each) {
    return region.empty() || std::count(each.regions.begin(), each.regions.end(), region) > 0;
  }));
}

Observer::~Observer() {
  tools::set_callbacks(before_);
  listener = nullptr;
}

}  // namespace lytikos::test
