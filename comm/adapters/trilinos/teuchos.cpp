#include <vector>

#include <Teuchos_DefaultMpiComm.hpp>
#include <Teuchos_StackedTimer.hpp>
#include <Teuchos_TimeMonitor.hpp>

#include <lytikos/core/region.hpp>
#include <lytikos/trilinos/teuchos.hpp>

namespace lytikos::trilinos {
namespace {

/// Kokkos Tools have heard of the region already, so the timer is not to tell them again.
void time_region(const std::string& name, bool opens) {
  static std::vector<Teuchos::RCP<Teuchos::StackedTimer>> running;
  if (opens) {
    running.push_back(Teuchos::TimeMonitor::getStackedTimer());
    if (!running.back().is_null()) running.back()->start(name, false);
  } else {
    if (!running.back().is_null()) running.back()->stop(name, false);
    running.pop_back();
  }
}

void require_known(const std::string& name, const Teuchos::ParameterList& valid) {
  if (valid.isParameter(name)) return;
  std::string names;
  for (const auto& entry : valid) names += (names.empty() ? "\"" : ", \"") + entry.first + "\"";
  throw InvalidArgument("unknown parameter \"" + name + "\"; the valid ones are " + names);
}

}  // namespace

Communicator communicator_of(const Teuchos::Comm<int>& comm, const TransportOptions& options) {
  Region::set_listener(time_region);
  if (const auto* mpi = dynamic_cast<const Teuchos::MpiComm<int>*>(&comm)) {
    return {(*mpi->getRawMpiComm())(), options};
  }
  require(comm.getSize() == 1, "a Teuchos::Comm of several ranks must be an MpiComm");
  return {MPI_COMM_SELF, options};
}

Teuchos::ParameterList validated(const Communicator& comm, const Teuchos::ParameterList& given,
                                 const Teuchos::ParameterList& valid) {
  Teuchos::ParameterList complete(given);
  comm.collectively([&] {
    for (const auto& entry : given) require_known(entry.first, valid);
    try {
      complete.validateParametersAndSetDefaults(valid);
    } catch (const std::logic_error& error) {
      throw InvalidArgument(error.what());
    }
  });
  for (const auto& entry : given) entry.second.getAny(true);  // which marks it as used
  return complete;
}

}  // namespace lytikos::trilinos
