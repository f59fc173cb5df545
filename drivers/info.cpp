#include <array>

#include <lytikos/core/compat/device.hpp>
#include <lytikos/dense/gemm.hpp>

#include "comm/adapters/startup/cores.hpp"
#include "drivers/frame/report.hpp"
#include "drivers/subcommands.hpp"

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
  const auto cores = world.all_gather(share_of_cores(world));
  const auto threads = world.all_gather(threads_in_use());
  std::vector<Report> ranks(hosts.size());
  for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
    ranks[rank].add("rank", rank).add("host", hosts[rank]);
    ranks[rank].add("cores", cores[rank]).add("threads", threads[rank]);
    if (!devices[rank].empty()) ranks[rank].add("device", devices[rank]);
  }
  return ranks;
}

Status run_info(const Communicator& world, const Options& options) {
  const std::string vendor = trace_gemm<double>(DefaultExecution()).vendor;
  const PathChoice& path = world.path(is_device<DefaultExecution>);
  Report report;
  report.add("status", Status::ok)
      .add("version", LYTIKOS_VERSION)
      .add("kokkos", kokkos_version())
      .add("mpi", mpi_version())
      .add("backend", DefaultExecution::name())
      .add("host_backend", HostExecution::name())
      .add("vendor_gemm", !vendor.empty())
      .add("gemm_library", vendor.empty() ? "Kokkos Kernels' own, which is slow" : vendor)
      .add("transport", path.path == Path::staged ? "staged" : "direct")
      .add("transport_reason", path.reason)
      .add("ranks", describe_ranks(world));
  report.print(world, options);
  return Status::ok;
}

}  // namespace

Subcommand info_subcommand() {
  return {"info",
          "Show the versions, backend, transport, and each rank's cores and device",
          {},
          run_info};
}

}  // namespace lytikos::drivers
