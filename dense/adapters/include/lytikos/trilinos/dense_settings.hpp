#pragma once

#include <lytikos/dense/distribution.hpp>
#include <lytikos/dense/options.hpp>
#include <lytikos/trilinos/teuchos.hpp>

namespace lytikos::trilinos {

/// The parameters of a dense factorization, each with its default and its description.
Teuchos::ParameterList valid_dense_parameters();

/// What such a list asks for.
struct DenseSettings {
  Factorization kind;
  ProcessGrid grid;
  Blocking blocking;
  FactorOptions options;
};

/// Collective.
DenseSettings dense_settings(const Teuchos::Comm<int>& comm,
                             const Teuchos::ParameterList& parameters = {});

}  // namespace lytikos::trilinos
