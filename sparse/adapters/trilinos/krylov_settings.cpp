#include <lytikos/core/message.hpp>
#include <lytikos/sparse/settings.hpp>
#include <lytikos/trilinos/krylov_settings.hpp>

#include "comm/adapters/trilinos/choice.hpp"

namespace lytikos::trilinos {
namespace {

/// In Belos' spelling, and with a default that suits any operator.
const ChoiceSetting<Method> listed_method_setting{method_setting,
                                                  {{"BiCG", Method::bicg},
                                                   {"COCG", Method::cocg},
                                                   {"BiCGSTAB", Method::bicgstab},
                                                   {"GMRES", Method::gmres}}};
const Setting symmetric_setting{
    "", "Symmetric",
    "A promise that operator and preconditioner equal their transposes, without conjugation"};

}  // namespace

Teuchos::ParameterList valid_krylov_parameters() {
  const KrylovOptions defaults;
  Teuchos::ParameterList valid("Lytikos Krylov");
  declare(valid, listed_method_setting);
  declare(valid, tolerance_setting, defaults.tolerance);
  declare(valid, iterations_setting, static_cast<int>(defaults.max_iterations));
  declare(valid, restart_setting, defaults.restart);
  declare(valid, symmetric_setting, false);
  declare(valid, estimate_error_setting, defaults.estimates_error);
  return valid;
}

KrylovSettings krylov_settings(const Communicator& comm, const Teuchos::ParameterList& parameters) {
  const auto list = validated(comm, parameters, valid_krylov_parameters());
  const bool symmetric = list.get<bool>(symmetric_setting.parameter);
  comm.require_same("the parameter \"Symmetric\"", symmetric);
  KrylovOptions options{list.get<double>(tolerance_setting.parameter),
                        list.get<int>(iterations_setting.parameter), nullptr,
                        list.get<int>(restart_setting.parameter)};
  options.estimates_error = list.get<bool>(estimate_error_setting.parameter);
  return {{chosen(list, listed_method_setting)}, options, symmetric};
}

void spell_as_parameters(KrylovReport& report) {
  report.cause =
      spell_settings(report.cause, [](const std::string& name, const std::string& value) {
        const bool is_known = name == estimate_error_setting.name;
        return sentence('"', is_known ? estimate_error_setting.parameter : name,
                        "\" = ", value == "off" ? "false" : value);
      });
}

}  // namespace lytikos::trilinos
