// The solvers that Trilinos' factories offer, and what they read from a list that may have been
// written for another package.
#pragma once

#include <lytikos/trilinos/teuchos.hpp>

namespace lytikos::trilinos {

/// LU, Cholesky, BiCG, COCG, BiCGSTAB and GMRES.
std::vector<std::string> solver_names();

/// One of those, from any case. It throws InvalidArgument for another name.
std::string solver_named(const std::string& name);

bool is_dense_solver(const std::string& name);

/// Convergence Tolerance, Maximum Iterations and Num Blocks as `given` has them, or else with
/// Belos' defaults, and the sublist "Lytikos". All else is left out.
Teuchos::ParameterList named_solver_parameters(const Teuchos::ParameterList& given = {});

/// The list for dense_settings or krylov_settings. The sublist overrules the three.
Teuchos::ParameterList own_parameters(const std::string& name, const Teuchos::ParameterList& given);

}  // namespace lytikos::trilinos
