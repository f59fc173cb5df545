// What stands between C and each call of the library.
#pragma once

#include <functional>

#include <lytikos.h>

#include <lytikos/comm/communicator.hpp>

#include "bindings/common/outcome.hpp"
#include "comm/adapters/startup/guest.hpp"

namespace lytikos::bindings {

/// Turns what `work` throws or warns of into a status and lytikos_message.
lytikos_status call_from_c(const std::function<void(Warnings&)>& work) noexcept;

/// Runs checks of a call's arguments, and throws on all ranks what they throw on one. It also
/// throws what Fortran found wrong with the shapes of its arrays.
void check_arguments(const Communicator& comm, const std::function<void()>& checks);

/// The ranks of `comm`, with Kokkos running on them.
Communicator enter(MPI_Comm comm, const TransportOptions& options = {});

template <class Pointee>
Pointee& given(Pointee* pointer, const std::string& name) {
  require(pointer != nullptr, name + " is NULL");
  return *pointer;
}

/// Kokkos ends with MPI, and would then abort at any memory that is given back.
template <class Handle>
void destroy(Handle* handle) {
  if (handle == nullptr || !mpi_is_running()) return;
  const GuestCall call;
  delete handle;
}

}  // namespace lytikos::bindings
