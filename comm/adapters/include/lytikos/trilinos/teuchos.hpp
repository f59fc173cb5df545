// Communicators, parameter lists and timers, from and for Teuchos.
#pragma once

#include <Teuchos_Comm.hpp>
#include <Teuchos_ParameterList.hpp>

#include <lytikos/comm/communicator.hpp>

namespace lytikos::trilinos {

/// The same ranks. From the first call on, the phases of all solvers show in the StackedTimer of
/// Teuchos::TimeMonitor. Collective.
Communicator communicator_of(const Teuchos::Comm<int>& comm, const TransportOptions& options = {});

/// `given`, completed by the defaults of `valid`. A name that `valid` lacks, a wrong type or a
/// wrong value throws InvalidArgument on every rank. Collective.
Teuchos::ParameterList validated(const Communicator& comm, const Teuchos::ParameterList& given,
                                 const Teuchos::ParameterList& valid);

}  // namespace lytikos::trilinos
