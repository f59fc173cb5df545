#pragma once

#include <lytikos/dense/distribution.hpp>
#include <lytikos/dense/options.hpp>
#include <lytikos/trilinos/teuchos.hpp>

namespace lytikos::trilinos {

/// Returns the parameters that a dense factorization accepts, each with its default and its
/// description.
Teuchos::ParameterList valid_dense_parameters();

/// The choices that a parameter list makes for a dense factorization.
struct DenseSettings {
  Factorization kind;
  ProcessGrid grid;
  Blocking blocking;
  FactorOptions options;
  /// Whether Cholesky ignores the upper triangle, instead of checking that it mirrors the lower
  /// one.
  bool lower;
};

/// Checks `parameters` against `valid_dense_parameters()`, and returns their choices with a process
/// grid on the ranks of `comm`. Throws `InvalidArgument` for an unknown or invalid parameter. The
/// call is collective.
DenseSettings dense_settings(const Teuchos::Comm<int>& comm,
                             const Teuchos::ParameterList& parameters = {});

/// Rethrows an `error` of `check_hermitian`, with the setting that its message names spelt as a
/// Teuchos parameter.
[[noreturn]] void refuse_with_parameters(const InvalidArgument& error);

}  // namespace lytikos::trilinos
