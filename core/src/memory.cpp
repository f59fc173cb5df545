#include <algorithm>
#include <cmath>
#include <cstdint>

#include <sys/mman.h>
#include <unistd.h>

#include <lytikos/core/memory.hpp>

#include "core/src/control_group.hpp"

namespace lytikos {

void prefer_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t skipped = page - reinterpret_cast<std::uintptr_t>(data) % page;
  if (bytes < 2 * huge_page) return;
  madvise(static_cast<char*>(data) + skipped, bytes - skipped, MADV_HUGEPAGE);
#endif
}

double free_host_memory() {
  return std::min(1024 * read_kernel_figure("/proc/meminfo", "MemAvailable:", HUGE_VAL),
                  free_in_control_group());
}

}  // namespace lytikos
