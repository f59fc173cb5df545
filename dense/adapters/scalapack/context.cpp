#include "dense/adapters/scalapack/context.hpp"

#include <lytikos/core/compat/spaces.hpp>

#include "comm/adapters/startup/cores.hpp"
#include "comm/adapters/startup/start_kokkos.hpp"
#include "dense/adapters/scalapack/call.hpp"

extern "C" void blacs_get_(const int* context, const int* what, int* value);

namespace lytikos::scalapack {
namespace {

/// It numbers the ranks of the grid row by row.
MPI_Comm communicator_of(int handle) {
  const int system_context = 10;
  int comm = 0;
  blacs_get_(&handle, &system_context, &comm);
  return MPI_Comm_f2c(comm);
}

int make_key(MPI_Comm_delete_attr_function* on_free) {
  int key = 0;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_free, &key, nullptr);
  return key;
}

void ensure_kokkos(const Communicator& comm) {
  const bool running = Kokkos::is_initialized();
  if (comm.min(running ? 1 : 0) == 1) return;
  // On a Serial backend the only threads are those of the program's BLAS, which stay as they are.
  const double cores = share_of_cores(comm);
  if (!running && std::string(HostExecution::name()) != "Serial") limit_threads(cores);
  start_kokkos(comm, {"lytikos"});
  if (running) return;
  // MPI_Finalize begins by freeing MPI_COMM_SELF.
  const int key = make_key([](MPI_Comm, int, void*, void*) {
    if (Kokkos::is_initialized()) Kokkos::finalize();
    return MPI_SUCCESS;
  });
  MPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
}

}  // namespace

Context& Context::of(int handle) {
  // BLACS gives out a handle again after blacs_gridexit, so the grid hangs on the communicator.
  static const int key = make_key([](MPI_Comm, int, void* context, void*) {
    delete static_cast<Context*>(context);
    return MPI_SUCCESS;
  });
  MPI_Comm native = communicator_of(handle);
  Context* context = nullptr;
  int found = 0;
  MPI_Comm_get_attr(native, key, &context, &found);
  if (found != 0) return *context;
  const Communicator comm(native);
  ensure_kokkos(comm);
  const Place place(handle);
  context = new Context(ProcessGrid(comm, {place.rows, place.columns}));
  MPI_Comm_set_attr(native, key, context);
  return *context;
}

}  // namespace lytikos::scalapack
