#pragma once

#include <lytikos/core/compat/spaces.hpp>

namespace lytikos::compat {

/// Puts a call that an old Kokkos Kernels makes on the default instance in order with `exec`.
template <class Exec, class Call>
void on_default_instance(const Exec& exec, const Call& call) {
  if (is_device<Exec>) exec.fence();
  call();
  if (is_device<Exec>) Exec().fence();
}

}  // namespace lytikos::compat
