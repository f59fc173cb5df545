// For the ScaLAPACK adapter and the bindings, whose host programs know nothing of Kokkos.
#pragma once

#include <lytikos/comm/communicator.hpp>

namespace lytikos {

/// Starts Kokkos on the ranks where it does not run, and tells whether this is one. Collective.
bool ensure_kokkos(const Communicator& comm);

/// Has MPI_Finalize end Kokkos.
void end_kokkos_with_mpi();

/// For an attribute of communicators, which `on_free` hears of as they are freed.
int make_attribute_key(MPI_Comm_delete_attr_function* on_free);

}  // namespace lytikos
