#pragma once

#include <lytikos/comm/communicator.hpp>

namespace lytikos {

/// The cores that this rank may run on, as in "0-3,8".
std::string allowed_cores();

/// The cores that this rank may run on, each divided among the ranks that may run on it.
/// Collective.
double share_of_cores(const Communicator& world);

/// Sets the threads of OpenMP, OpenBLAS and MKL to fill `cores`, or to one where Kokkos' host
/// backend is Serial, unless the user's variables set them. Call it before Kokkos starts.
void limit_threads(double cores);

/// The threads of Kokkos' host backend, or of the BLAS if it has more.
int threads_in_use();

}  // namespace lytikos
