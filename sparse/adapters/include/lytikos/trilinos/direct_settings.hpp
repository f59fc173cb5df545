#pragma once

#include <optional>

#include <lytikos/sparse/direct_options.hpp>
#include <lytikos/trilinos/dense_settings.hpp>

namespace lytikos::trilinos {

/// Returns the parameters of a direct solver: "Storage", "Ordering", "Precision", and those of
/// `valid_dense_parameters`.
Teuchos::ParameterList valid_direct_parameters();

/// The choices that a parameter list makes for a direct solver.
struct DirectSettings {
  DenseSettings dense;
  DirectOptions sparse;
  /// Whether to factor the matrix as a dense one. It is empty if the matrix is to decide.
  std::optional<bool> is_dense;
};

/// Reads `parameters` collectively. Throws `InvalidArgument` for a wrong name, type or value.
DirectSettings direct_settings(const Teuchos::Comm<int>& comm,
                               const Teuchos::ParameterList& parameters);

}  // namespace lytikos::trilinos
