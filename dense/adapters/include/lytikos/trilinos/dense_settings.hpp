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
  /// Whether Cholesky takes the upper triangle on trust.
  bool lower;
};

/// Collective.
DenseSettings dense_settings(const Teuchos::Comm<int>& comm,
                             const Teuchos::ParameterList& parameters = {});

/// Throws the refusal of check_hermitian again, with its setting spelt as a parameter.
[[noreturn]] void refuse_with_parameters(const InvalidArgument& error);

}  // namespace lytikos::trilinos
