#include "comm/internal/gpu_awareness.hpp"

#include <gtest/gtest.h>

namespace lytikos::test {
namespace {

void expect_path(const MpiInstallation& mpi, Path path, const std::string& reason) {
  const PathChoice choice = choose_device_path(mpi);
  EXPECT_EQ(choice.path, path) << choice.reason;
  EXPECT_NE(choice.reason.find(reason), std::string::npos) << choice.reason;
}

MpiInstallation claiming_mpi(const std::vector<std::string>& libraries = {}) {
  return {true, "MPIX_Query_cuda_support", "cuda", false, "", libraries, ""};
}

TEST(CommGpuAwareness, AClaimHoldsOverUcxOnlyIfThatCanCopyFromTheGpu) {
  expect_path(claiming_mpi(), Path::direct, "says that MPI takes");
  expect_path(claiming_mpi({"/lib/libucp.so.0"}), Path::staged, "a UCX without cuda");
  MpiInstallation mpi = claiming_mpi({"/lib/libucp.so.0", "/lib/ucx/libuct_cuda.so.0"});
  for (const char* transports : {"", "all", "rc,sm,cuda", "sm,cuda_copy,cuda_ipc", "^cuda_ipc"}) {
    mpi.ucx_transports = transports;
    expect_path(mpi, Path::direct, "says that MPI takes");
  }
  for (const char* transports : {"rc,sm", "sm,cuda_ipc", "^cuda"}) {
    mpi.ucx_transports = transports;
    expect_path(mpi, Path::staged, "UCX_TLS leaves out cuda_copy");
  }
}

TEST(CommGpuAwareness, MemoryFromAPoolIsStaged) {
  MpiInstallation mpi = claiming_mpi();
  mpi.pool_option = "Kokkos_ENABLE_IMPL_CUDA_MALLOC_ASYNC";
  expect_path(mpi, Path::staged, "MALLOC_ASYNC=OFF");
}

TEST(CommGpuAwareness, CraysMpiNeedsItsSwitchAndItsLibrary) {
  MpiInstallation mpi{true, "MPICH_GPU_SUPPORT_ENABLED", "rocm", true, "", {}, ""};
  expect_path(mpi, Path::staged, "GTL");
  mpi.libraries = {"/opt/cray/libmpi_gtl_hsa.so.0"};
  expect_path(mpi, Path::direct, "MPICH_GPU_SUPPORT_ENABLED says");
  mpi.claims_device_memory = false;
  expect_path(mpi, Path::staged, "does not say");
}

}  // namespace
}  // namespace lytikos::test
