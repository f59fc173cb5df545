#pragma once

#include <lytikos/sparse/krylov.hpp>
#include <lytikos/trilinos/teuchos.hpp>

namespace lytikos::trilinos {

/// Returns the parameters of a Krylov solve, each with its default and its description.
Teuchos::ParameterList valid_krylov_parameters();

/// Holds the choices that a parameter list makes for a Krylov solve.
struct KrylovSettings {
  Krylov method;
  KrylovOptions options;
  bool symmetric;
};

/// Reads `parameters` collectively. Throws `InvalidArgument` for a wrong name, type or value.
KrylovSettings krylov_settings(const Communicator& comm,
                               const Teuchos::ParameterList& parameters = {});

/// Respells the settings that `report.cause` names as they appear in a `Teuchos::ParameterList`.
void spell_as_parameters(KrylovReport& report);

}  // namespace lytikos::trilinos
