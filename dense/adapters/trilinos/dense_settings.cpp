#include <lytikos/comm/machine_file.hpp>
#include <lytikos/comm/settings.hpp>
#include <lytikos/core/message.hpp>
#include <lytikos/dense/settings.hpp>
#include <lytikos/trilinos/dense_settings.hpp>

#include "comm/adapters/trilinos/choice.hpp"

namespace lytikos::trilinos {
namespace {

// The command line has subcommands for the first, and a whole grid for the second.
const ChoiceSetting<Factorization> factorization_setting{
    {"", "Factorization",
     "Cholesky is for definite Hermitian matrices, and LDLT for any symmetric or Hermitian one"},
    {{"LU", Factorization::lu},
     {"Cholesky", Factorization::cholesky},
     {"LDLT", Factorization::ldlt}}};
const Setting process_rows_setting{
    "", "Process Rows", "P of the P x Q process grid; 0 takes the most nearly square grid"};

}  // namespace

Teuchos::ParameterList valid_dense_parameters() {
  Teuchos::ParameterList valid("Lytikos dense");
  declare(valid, factorization_setting);
  declare(valid, lower_setting, false);
  declare(valid, block_setting, 0);
  declare(valid, process_rows_setting, 0);
  declare(valid, pipeline_setting);
  declare(valid, panel_setting);
  declare(valid, kernels_setting);
  declare(valid, pivoting_setting);
  declare(valid, machine_setting, std::string());
  declare(valid, broadcast_setting);
  declare(valid, transport_setting);
  return valid;
}

DenseSettings dense_settings(const Teuchos::Comm<int>& comm,
                             const Teuchos::ParameterList& parameters) {
  TransportOptions transport;
  transport.machine = std::make_shared<MachineFile>();  // the list may overrule the environment
  const Communicator plain = communicator_of(comm, transport);
  const auto list = validated(plain, parameters, valid_dense_parameters());
  std::string machine = list.get<std::string>(machine_setting.parameter);
  plain.broadcast(machine, 0);
  transport.machine =
      machine.empty() ? nullptr : std::make_shared<MachineFile>(read_machine_file(plain, machine));
  FactorOptions options;
  options.pipeline = chosen(list, pipeline_setting);
  options.panel = chosen(list, panel_setting);
  options.kernels = chosen(list, kernels_setting);
  options.pivoting = chosen(list, pivoting_setting);
  options.route = chosen(list, broadcast_setting);
  transport.path = chosen(list, transport_setting);
  const bool lower = list.get<bool>(lower_setting.parameter);
  plain.require_same("the parameter \"Lower Triangle\"", lower);
  return {chosen(list, factorization_setting),
          ProcessGrid(communicator_of(comm, transport),
                      {list.get<int>(process_rows_setting.parameter), 0}),
          {list.get<int>(block_setting.parameter)},
          options,
          lower};
}

void refuse_with_parameters(const InvalidArgument& error) {
  throw InvalidArgument(spell_settings(error.what(), [](const std::string&, const std::string&) {
    return sentence('"', lower_setting.parameter, "\" = true");
  }));
}

}  // namespace lytikos::trilinos
