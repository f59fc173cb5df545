#include "comm/internal/gpu_awareness.hpp"

#include <algorithm>
#include <cstdlib>

#include <link.h>

#if defined(OPEN_MPI) && __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

#include "core/internal/compat/runtime.hpp"

namespace lytikos {
namespace {

#if defined(CRAY_MPICH_VERSION)
constexpr bool is_cray_mpi = true;
#else
constexpr bool is_cray_mpi = false;
#endif

constexpr const char* cray_gpu_switch = "MPICH_GPU_SUPPORT_ENABLED";

std::string variable_or_nothing(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool mentions(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

std::vector<std::string> loaded_libraries() {
  std::vector<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(library->dlpi_name);
        return 0;
      },
      &paths);
  return paths;
}

bool is_among(const std::vector<std::string>& libraries, const std::string& name) {
  return std::any_of(libraries.begin(), libraries.end(),
                     [&](const std::string& path) { return mentions(path, name); });
}

[[maybe_unused]] std::pair<bool, std::string> claim_of_variable(const char* name) {
  return {variable_or_nothing(name) == "1", name};
}

std::pair<bool, std::string> claim_of_mpi() {
#if defined(CRAY_MPICH_VERSION)
  return claim_of_variable(cray_gpu_switch);
#elif defined(KOKKOS_ENABLE_CUDA) && defined(OMPI_HAVE_MPI_EXT_CUDA)
  return {MPIX_Query_cuda_support() == 1, "MPIX_Query_cuda_support"};
#elif defined(KOKKOS_ENABLE_HIP) && defined(OMPI_HAVE_MPI_EXT_ROCM)
  return {MPIX_Query_rocm_support() == 1, "MPIX_Query_rocm_support"};
#elif defined(KOKKOS_ENABLE_CUDA) && defined(MVAPICH2_VERSION)
  return claim_of_variable("MV2_USE_CUDA");
#elif defined(KOKKOS_ENABLE_HIP) && defined(MVAPICH2_VERSION)
  return claim_of_variable("MV2_USE_ROCM");
#elif defined(MPIX_GPU_SUPPORT_CUDA)
#if defined(KOKKOS_ENABLE_CUDA)
  const int kind = MPIX_GPU_SUPPORT_CUDA;
#elif defined(KOKKOS_ENABLE_HIP)
  const int kind = MPIX_GPU_SUPPORT_HIP;
#else
  const int kind = MPIX_GPU_SUPPORT_ZE;
#endif
  int supported = 0;
  const bool asked = MPIX_GPU_query_support(kind, &supported) == MPI_SUCCESS;
  return {asked && supported != 0, "MPIX_GPU_query_support"};
#else
  return {false, ""};
#endif
}

/// UCX_TLS lists the transports to use or, after a caret, those to leave out.
bool lets_ucx_copy_from(const std::string& gpu, const std::string& transports) {
  if (transports.empty() || transports == "all") return true;
  const bool excludes = transports.front() == '^';
  const std::string list = "," + transports.substr(excludes ? 1 : 0) + ",";
  const bool listed = mentions(list, "," + gpu + ",") || mentions(list, "," + gpu + "_copy,");
  return listed != excludes;
}

/// Why a claim would not hold; empty if nothing speaks against it.
std::string objection_to_claim(const MpiInstallation& mpi) {
  if (!mpi.pool_option.empty()) {
    return "Kokkos allocates from a memory pool, which MPI cannot share within a node; build it "
           "with " +
           mpi.pool_option + "=OFF";
  }
  // Open MPI unloads UCX unless it uses it, and UCX loads a module for each kind of GPU it knows.
  if (mpi.cray || !is_among(mpi.libraries, "libucp.")) return {};
  if (!is_among(mpi.libraries, "libuct_" + mpi.gpu)) {
    return "it runs over a UCX without " + mpi.gpu + " support";
  }
  if (lets_ucx_copy_from(mpi.gpu, mpi.ucx_transports)) return {};
  return "UCX_TLS leaves out " + mpi.gpu + "_copy";
}

}  // namespace

MpiInstallation mpi_installation() {
  MpiInstallation mpi;
  std::tie(mpi.claims_device_memory, mpi.source) = claim_of_mpi();
  const std::string backend = DefaultExecution::name();
  mpi.gpu = backend == "Cuda" ? "cuda" : backend == "HIP" ? "rocm" : "ze";
  mpi.cray = is_cray_mpi;
  mpi.pool_option = compat::pool_allocation_option;
  if (mpi.claims_device_memory || mpi.cray) mpi.libraries = loaded_libraries();
  mpi.ucx_transports = variable_or_nothing("UCX_TLS");
  return mpi;
}

PathChoice choose_device_path(const MpiInstallation& mpi) {
  if (mpi.source.empty()) {
    return {Path::staged, "this MPI has no way to say that it takes device memory"};
  }
  if (mpi.cray && !is_among(mpi.libraries, "libmpi_gtl_")) {
    return {Path::staged, "Cray's MPI takes device memory only with its GTL library linked"};
  }
  if (!mpi.claims_device_memory) {
    return {Path::staged, mpi.source + " does not say that MPI takes device memory"};
  }
  const std::string claim = mpi.source + " says that MPI takes device memory";
  const std::string objection = objection_to_claim(mpi);
  if (objection.empty()) return {Path::direct, claim};
  return {Path::staged, claim + ", but " + objection};
}

void withdraw_hopeless_gpu_support() {
  if (is_cray_mpi && !is_among(loaded_libraries(), "libmpi_gtl_")) setenv(cray_gpu_switch, "0", 1);
}

}  // namespace lytikos
