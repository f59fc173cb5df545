#include <algorithm>
#include <cmath>
#include <cstdint>

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <lytikos/core/memory.hpp>

#include "core/internal/control_group.hpp"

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

double free_address_space() {
  // OpenBLAS maps a buffer of 128 MiB for each thread that calls it, and hangs if it cannot.
  const double for_blas = 0x1p27 * (Kokkos::is_initialized() ? HostExecution().concurrency() : 1);
  const auto left_under = [&](auto resource, const char* figure) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return HUGE_VAL;
    const double used = 1024 * read_kernel_figure("/proc/self/status", figure, 0);
    const double left = std::max(0.0, static_cast<double>(limit.rlim_cur) - used);
    return std::max(left - for_blas, left / 2);
  };
  return std::min(left_under(RLIMIT_AS, "VmSize:"), left_under(RLIMIT_DATA, "VmData:"));
}

}  // namespace lytikos
