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
  add_choice<Pipeline>(valid, "Pipeline", "What runs beside the update of the trailing matrix",
                       {{"auto", Pipeline::automatic},
                        {"none", Pipeline::none},
                        {"lookahead", Pipeline::lookahead},
                        {"chunked", Pipeline::chunked},
                        {"split", Pipeline::split}});
  add_choice<PanelPlace>(valid, "Panel", "Where a panel is factored",
                         {{"device", PanelPlace::device}, {"host", PanelPlace::host}});
  add_choice<PanelRoute>(
      valid, "Broadcast", "How a panel travels along a process row",
      {{"auto", PanelRoute::automatic}, {"ring", PanelRoute::ring}, {"tree", PanelRoute::tree}});
  add_choice<Path>(valid, "Transport", "Whether MPI gets the data itself, or a copy on the host",
                   {{"auto", Path::automatic}, {"direct", Path::direct}, {"staged", Path::staged}});
  return valid;
}

DenseSettings dense_settings(const Teuchos::Comm<int>& comm,
                             const Teuchos::ParameterList& parameters) {
  const auto list = validated(communicator_of(comm), parameters, valid_dense_parameters());
  FactorOptions options;
  options.pipeline = Teuchos::getIntegralValue<Pipeline>(list, "Pipeline");
  options.panel = Teuchos::getIntegralValue<PanelPlace>(list, "Panel");
  options.route = Teuchos::getIntegralValue<PanelRoute>(list, "Broadcast");
  const Path path = Teuchos::getIntegralValue<Path>(list, "Transport");
  return {Teuchos::getIntegralValue<Factorization>(list, "Factorization"),
          ProcessGrid(communicator_of(comm, {path}), {list.get<int>("Process Rows"), 0}),
          {list.get<int>("Block Size")},
          options};
}

}  // namespace lytikos::trilinos
