// Whether MPI takes device memory. A trial message would crash where it does not, so the answer
// comes from what MPI declares, and from what is known to belie that.
#pragma once

#include <string>
#include <vector>

#include <lytikos/comm/communicator.hpp>

namespace lytikos {

struct MpiInstallation {
  /// What MPI says, and who says so.
  bool claims_device_memory = false;
  std::string source;
  /// "cuda", "rocm" or "ze", as UCX and Cray's MPI name their GPU parts.
  std::string gpu;
  bool cray = false;
  /// The option with which Kokkos allocates from a memory pool, if it does.
  std::string pool_option;
  /// The paths of the shared libraries in this process.
  std::vector<std::string> libraries;
  std::string ucx_transports;
};

/// As this rank finds it.
MpiInstallation mpi_installation();

PathChoice choose_device_path(const MpiInstallation& mpi);

/// Cray's MPI aborts as it starts if it is asked for GPU support and its GTL library is not linked.
/// This withdraws the request in that case. Call it before MPI_Init.
void withdraw_hopeless_gpu_support();

}  // namespace lytikos
