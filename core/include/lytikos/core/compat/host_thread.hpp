#pragma once

namespace lytikos {

/// Lets a thread other than the one that started Kokkos call the library, by giving it the same
/// GPU. It throws Error where Kokkos cannot allow that, as its OpenMP backend before 4.0 cannot.
void admit_host_thread();

}  // namespace lytikos
