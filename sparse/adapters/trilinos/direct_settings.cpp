#include <lytikos/dense/settings.hpp>
#include <lytikos/sparse/settings.hpp>
#include <lytikos/trilinos/direct_settings.hpp>

#include "comm/adapters/trilinos/choice.hpp"

namespace lytikos::trilinos {
namespace {

const ChoiceSetting<std::optional<bool>> storage_setting{
    {"", "Storage", "How the matrix is factored; auto takes dense if a quarter of it is stored"},
    {{"auto", std::nullopt}, {"sparse", false}, {"dense", true}}};

}  // namespace

Teuchos::ParameterList valid_direct_parameters() {
  Teuchos::ParameterList valid = valid_dense_parameters();
  declare(valid, storage_setting);
  declare(valid, ordering_setting);
  declare(valid, precision_setting);
  declare(valid, compression_setting, 0.0);
  return valid.setName("Lytikos direct");
}

DirectSettings direct_settings(const Teuchos::Comm<int>& comm,
                               const Teuchos::ParameterList& parameters) {
  const Communicator ranks = communicator_of(comm);
  Teuchos::ParameterList list = validated(ranks, parameters, valid_direct_parameters());
  const std::optional<bool> is_dense = chosen(list, storage_setting);
  ranks.require_same("the parameter \"Storage\"", is_dense.has_value(), is_dense == true);
  const DirectOptions sparse{chosen(list, ordering_setting), chosen(list, precision_setting),
                             /*estimates_error=*/false, nullptr,
                             list.get<double>(compression_setting.parameter)};
  for (const Setting& own : std::initializer_list<Setting>{storage_setting, ordering_setting,
                                                           precision_setting, compression_setting})
    list.remove(own.parameter);
  return {dense_settings(comm, list), sparse, is_dense};
}

}  // namespace lytikos::trilinos
