// For the ScaLAPACK adapter and the bindings, whose host programs know nothing of Kokkos.
#pragma once

#include <lytikos/comm/communicator.hpp>
#include <lytikos/core/compat/host_thread.hpp>

namespace lytikos {

/// Spans one call from the host program, on any of its threads. Kokkos's GPU is the thread's
/// current one during the call, and the caller's own choice returns afterwards.
class GuestCall {
 public:
  GuestCall();

 private:
  CurrentDeviceGuard callers_device_;
};

/// Starts Kokkos on the ranks where it does not run, and tells whether this is one. Collective.
bool ensure_kokkos(const Communicator& comm);

/// Ends Kokkos if it runs, from any thread.
void end_kokkos();

/// Has MPI_Finalize end Kokkos.
void end_kokkos_with_mpi();

/// For an attribute of communicators, which `on_free` hears of as they are freed.
int make_attribute_key(MPI_Comm_delete_attr_function* on_free);

}  // namespace lytikos
