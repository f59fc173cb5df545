#pragma once

#include <lytikos/sparse/krylov.hpp>
#include <lytikos/trilinos/teuchos.hpp>

namespace lytikos::trilinos {

/// The parameters of a Krylov solve, each with its default and its description.
Teuchos::ParameterList valid_krylov_parameters();

/// What such a list asks for.
struct KrylovSettings {
  Krylov method;
  KrylovOptions options;
  bool symmetric;
};

/// Collective.
KrylovSettings krylov_settings(const Communicator& comm,
                               const Teuchos::ParameterList& parameters = {});

/// Rewrites the settings that a report names as a ParameterList spells them.
void spell_as_parameters(KrylovReport& report);

}  // namespace lytikos::trilinos
