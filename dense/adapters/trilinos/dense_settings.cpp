#include <lytikos/comm/machine_file.hpp>
#include <lytikos/trilinos/dense_settings.hpp>

#include "comm/adapters/trilinos/choice.hpp"

namespace lytikos::trilinos {

Teuchos::ParameterList valid_dense_parameters() {
  Teuchos::ParameterList valid("Lytikos dense");
  add_choice<Factorization>(
      valid, "Factorization",
      "Cholesky is for Hermitian positive definite matrices, and reads the lower triangle alone",
      {{"LU", Factorization::lu}, {"Cholesky", Factorization::cholesky}});
  valid.set("Block Size", 0, "The order of the blocks; 0 chooses it");
  valid.set("Process Rows", 0, "P of the P x Q process grid; 0 takes the most nearly square grid");
  add_choice(valid, "Pipeline", "What runs beside the update of the trailing matrix",
             pipeline_choices);
  add_choice(valid, "Panel", "How a panel is factored", panel_choices);
  add_choice(valid, "Kernels", "Whose BLAS and LAPACK do the work", kernels_choices);
  add_choice<Pivoting>(valid, "Pivoting", "A tournament takes fewer messages, and other pivots",
                       {{"partial", Pivoting::partial}, {"tournament", Pivoting::tournament}});
  valid.set("Machine", "", "The file that `lytikos tune` wrote; empty takes LYTIKOS_MACHINE's");
  add_choice<PanelRoute>(
      valid, "Broadcast", "How a panel travels along a process row",
      {{"auto", PanelRoute::automatic}, {"ring", PanelRoute::ring}, {"tree", PanelRoute::tree}});
  add_choice<Path>(valid, "Transport", "Whether MPI gets the data itself, or a copy on the host",
                   {{"auto", Path::automatic}, {"direct", Path::direct}, {"staged", Path::staged}});
  return valid;
}

DenseSettings dense_settings(const Teuchos::Comm<int>& comm,
                             const Teuchos::ParameterList& parameters) {
  TransportOptions transport;
  transport.machine = std::make_shared<MachineFile>();  // the list may overrule the environment
  const Communicator plain = communicator_of(comm, transport);
  const auto list = validated(plain, parameters, valid_dense_parameters());
  std::string machine = list.get<std::string>("Machine");
  plain.broadcast(machine, 0);
  transport.machine =
      machine.empty() ? nullptr : std::make_shared<MachineFile>(read_machine_file(plain, machine));
  FactorOptions options;
  options.pipeline = Teuchos::getIntegralValue<Pipeline>(list, "Pipeline");
  options.panel = Teuchos::getIntegralValue<PanelStrategy>(list, "Panel");
  options.kernels = Teuchos::getIntegralValue<Kernels>(list, "Kernels");
  options.pivoting = Teuchos::getIntegralValue<Pivoting>(list, "Pivoting");
  options.route = Teuchos::getIntegralValue<PanelRoute>(list, "Broadcast");
  transport.path = Teuchos::getIntegralValue<Path>(list, "Transport");
  return {Teuchos::getIntegralValue<Factorization>(list, "Factorization"),
          ProcessGrid(communicator_of(comm, transport), {list.get<int>("Process Rows"), 0}),
          {list.get<int>("Block Size")},
          options};
}

}  // namespace lytikos::trilinos
