// A layer in front of MPI. If it claims to be CUDA-aware, it takes device memory. Otherwise device
// memory stops the program. Like a real MPI it knows nothing of streams, so it sends whatever a
// buffer holds at the time.
#include <dlfcn.h>
#include <mpi.h>

#include "tests/emulator/memory.hpp"
#include "tests/emulator/runtime/state.hpp"
#include "tests/emulator/settings.hpp"

using namespace lytikos::emulator;

namespace {

/// The emulator is not linked to MPI, and Python loads MPI where the linker's search does not look.
template <class Function>
Function* real(const char* name) {
  static void* const library = dlopen(LYTIKOS_MPI_LIBRARY, RTLD_LAZY | RTLD_NOLOAD);
  if (library == nullptr) stop("the program's MPI is not " LYTIKOS_MPI_LIBRARY);
  return reinterpret_cast<Function*>(dlsym(library, name));
}
#define REAL(name) real<decltype(name)>(#name)

/// Where the host finds a buffer.
void* on_host(const void* buffer, int count, MPI_Datatype type) {
  const auto held = lock();
  if (!memory().is_device_address(address_of(buffer))) return const_cast<void*>(buffer);
  if (!mpi_is_cuda_aware()) stop("MPI was given device memory, and it is not CUDA-aware");
  int bytes = 0;
  REAL(PMPI_Type_size)(type, &bytes);
  return memory().bytes_at(buffer, std::size_t{1} * count * bytes);
}

}  // namespace

// A program's own profiling layer calls the second name.
#define UNDER_BOTH_NAMES(name) \
  [[gnu::alias("P" #name)]] decltype(name) name;  // NOLINT(readability-redundant-declaration)

extern "C" {

int MPIX_Query_cuda_support() { return mpi_is_cuda_aware() ? 1 : 0; }

int PMPI_Send(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  return REAL(PMPI_Send)(on_host(data, count, type), count, type, to, tag, comm);
}

int PMPI_Recv(void* data, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
              MPI_Status* status) {
  return REAL(PMPI_Recv)(on_host(data, count, type), count, type, from, tag, comm, status);
}

int PMPI_Isend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
               MPI_Request* request) {
  return REAL(PMPI_Isend)(on_host(data, count, type), count, type, to, tag, comm, request);
}

int PMPI_Irecv(void* data, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
               MPI_Request* request) {
  return REAL(PMPI_Irecv)(on_host(data, count, type), count, type, from, tag, comm, request);
}

int PMPI_Bcast(void* data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  return REAL(PMPI_Bcast)(on_host(data, count, type), count, type, root, comm);
}

int PMPI_Allreduce(const void* own, void* result, int count, MPI_Datatype type, MPI_Op op,
                   MPI_Comm comm) {
  return REAL(PMPI_Allreduce)(on_host(own, count, type), on_host(result, count, type), count, type,
                              op, comm);
}

int PMPI_Allgather(const void* own, int own_count, MPI_Datatype own_type, void* all, int count,
                   MPI_Datatype type, MPI_Comm comm) {
  return REAL(PMPI_Allgather)(on_host(own, own_count, own_type), own_count, own_type,
                              on_host(all, count, type), count, type, comm);
}

int PMPI_Alltoall(const void* out, int out_count, MPI_Datatype out_type, void* in, int in_count,
                  MPI_Datatype in_type, MPI_Comm comm) {
  return REAL(PMPI_Alltoall)(on_host(out, out_count, out_type), out_count, out_type,
                             on_host(in, in_count, in_type), in_count, in_type, comm);
}

UNDER_BOTH_NAMES(MPI_Send)
UNDER_BOTH_NAMES(MPI_Recv)
UNDER_BOTH_NAMES(MPI_Isend)
UNDER_BOTH_NAMES(MPI_Irecv)
UNDER_BOTH_NAMES(MPI_Bcast)
UNDER_BOTH_NAMES(MPI_Allreduce)
UNDER_BOTH_NAMES(MPI_Allgather)
UNDER_BOTH_NAMES(MPI_Alltoall)
}
