// Keeps the threads of several ranks from competing for one node's cores.
#pragma once

#include <mpi.h>

namespace lytikos {

/// Gives each rank as many OpenMP and BLAS threads as it has cores to itself, or one thread in a
/// Serial build. Without this call, every rank that the launcher has not bound takes all cores of
/// its node. `OMP_NUM_THREADS` overrides the choice.
///
/// Call it on all ranks of `comm`, after `MPI_Init` and before `Kokkos::initialize`.
void share_cores(MPI_Comm comm);

}  // namespace lytikos
