#include "comm/adapters/startup/guest.hpp"

#include <lytikos/core/compat/spaces.hpp>

#include "comm/adapters/startup/start_kokkos.hpp"
#include "comm/internal/cores.hpp"

namespace lytikos {

GuestCall::GuestCall() {
  if (Kokkos::is_initialized()) admit_host_thread();
}

bool ensure_kokkos(const Communicator& comm) {
  const bool running = Kokkos::is_initialized();
  if (!comm.any(!running)) return false;
  // On a Serial backend the only threads are those of the program's BLAS, which stay as they are.
  const double cores = share_of_cores(comm);
  if (!running && std::string(HostExecution::name()) != "Serial") limit_threads(cores);
  start_kokkos(comm, {"lytikos"});
  admit_host_thread();
  return !running;
}

void end_kokkos() {
  const GuestCall call;
  if (Kokkos::is_initialized()) Kokkos::finalize();
}

void end_kokkos_with_mpi() {
  // MPI_Finalize begins by freeing MPI_COMM_SELF.
  const int key = make_attribute_key([](MPI_Comm, int, void*, void*) {
    end_kokkos();
    return MPI_SUCCESS;
  });
  MPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
}

int make_attribute_key(MPI_Comm_delete_attr_function* on_free) {
  int key = 0;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_free, &key, nullptr);
  return key;
}

}  // namespace lytikos
