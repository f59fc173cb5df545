#include "drivers/installation.hpp"

#include <array>

#include <lytikos/comm/machine_file.hpp>
#include <lytikos/core/compat/device.hpp>
#include <lytikos/dense/gemm.hpp>

#include "comm/internal/cores.hpp"
#include "drivers/blas_check.hpp"

namespace lytikos::drivers {
namespace {

std::string kokkos_version() {
  return std::to_string(KOKKOS_VERSION / 10000) + "." + std::to_string(KOKKOS_VERSION / 100 % 100) +
         "." + std::to_string(KOKKOS_VERSION % 100);
}

std::string mpi_version() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  const std::string version = text.data();
  return version.substr(0, version.find_first_of(",\n"));
}

std::string host_name() {
  std::array<char, MPI_MAX_PROCESSOR_NAME> name{};
  int length = 0;
  MPI_Get_processor_name(name.data(), &length);
  return name.data();
}

/// On rank 0.
std::vector<Report> describe_ranks(const Communicator& world) {
  const auto hosts = world.gather(host_name(), 0);
  const auto devices = world.gather(device_description(), 0);
  const auto core_lists = world.gather(allowed_cores(), 0);
  const auto cores = world.all_gather(share_of_cores(world));
  const auto threads = world.all_gather(threads_in_use());
  std::vector<Report> ranks(hosts.size());
  for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
    ranks[rank].add("rank", rank).add("host", hosts[rank]);
    ranks[rank].add("cores", cores[rank]).add("threads", threads[rank]);
    ranks[rank].add("may_run_on", core_lists[rank]);
    if (!devices[rank].empty()) ranks[rank].add("device", devices[rank]);
  }
  return ranks;
}

}  // namespace

void describe_installation(const Communicator& world, Report& report) {
  constexpr bool device = is_device<DefaultExecution>;
  const VendorLibraries found = vendor_libraries(device);
  const std::string gemm =
      found.blas.empty() ? trace_gemm<double>(DefaultExecution()).vendor : found.blas;
  const PathChoice& path = world.path(device);
  const std::string& machine = world.options().machine->path;
  report.add("version", LYTIKOS_VERSION)
      .add("kokkos", kokkos_version())
      .add("mpi", mpi_version())
      .add("backend", DefaultExecution::name())
      .add("host_backend", HostExecution::name())
      .add("vendor_gemm", !gemm.empty())
      .add("gemm_library", gemm.empty() ? "Kokkos Kernels' own, which is slow" : gemm)
      .add("vendor_kernels", !found.blas.empty())
      .add("blas_library", found.blas.empty() ? "none" : found.blas)
      .add("lapack_library", found.lapack.empty() ? "none" : found.lapack);
  describe_host_blas(world, report);
  report.add("machine", machine.empty() ? "none" : machine)
      .add("transport", path.path == Path::staged ? "staged" : "direct")
      .add("transport_reason", path.reason)
      .add("ranks", describe_ranks(world));
}

}  // namespace lytikos::drivers
