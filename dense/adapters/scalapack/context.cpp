#include "dense/adapters/scalapack/context.hpp"

#include "comm/adapters/startup/guest.hpp"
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

}  // namespace

Context& Context::of(int handle) {
  // BLACS gives out a handle again after blacs_gridexit, so the grid hangs on the communicator.
  static const int key = make_attribute_key([](MPI_Comm, int, void* context, void*) {
    delete static_cast<Context*>(context);
    return MPI_SUCCESS;
  });
  MPI_Comm native = communicator_of(handle);
  Context* context = nullptr;
  int found = 0;
  MPI_Comm_get_attr(native, key, &context, &found);
  if (found != 0) return *context;
  const Communicator comm(native);
  if (ensure_kokkos(comm)) end_kokkos_with_mpi();
  const Place place(handle);
  context = new Context(ProcessGrid(comm, {place.rows, place.columns}));
  MPI_Comm_set_attr(native, key, context);
  return *context;
}

}  // namespace lytikos::scalapack
