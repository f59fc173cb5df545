// Connects Lytikos to the communicators, parameter lists and timers of Teuchos.
#pragma once

#include <Teuchos_Comm.hpp>
#include <Teuchos_ParameterList.hpp>

#include <lytikos/comm/communicator.hpp>

namespace lytikos::trilinos {

/// Returns a `Communicator` with the ranks of `comm`. From the first call on, the phases of all
/// solvers appear in the `StackedTimer` of `Teuchos::TimeMonitor`.
///
/// Throws `InvalidArgument` if `comm` has several ranks and is not a `Teuchos::MpiComm`. The call
/// is collective.
Communicator communicator_of(const Teuchos::Comm<int>& comm, const TransportOptions& options = {});

/// Returns a copy of `given`, completed with the defaults in `valid`. Throws `InvalidArgument` on
/// every rank for a name that `valid` lacks, a wrong type or a wrong value. The call is collective.
Teuchos::ParameterList validated(const Communicator& comm, const Teuchos::ParameterList& given,
                                 const Teuchos::ParameterList& valid);

}  // namespace lytikos::trilinos
