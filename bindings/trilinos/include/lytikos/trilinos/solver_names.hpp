// The solvers that Trilinos' factories offer, and what they read from a list that may have been
// written for another package.
#pragma once

#include <lytikos/trilinos/teuchos.hpp>

namespace lytikos::trilinos {

/// Returns the names of the solvers: LU, Cholesky, LDLT, BiCG, COCG, BiCGSTAB and GMRES.
std::vector<std::string> solver_names();

/// Returns the entry of `solver_names()` that matches `name` in any letter case. Throws
/// `InvalidArgument` if none does.
std::string solver_named(const std::string& name);

/// Returns whether `name` is "LU", "Cholesky" or "LDLT", in exactly that spelling.
bool is_direct_solver(const std::string& name);

/// Returns the part of `given` that the solvers read: "Convergence Tolerance", "Maximum
/// Iterations", "Num Blocks" and the sublist "Lytikos". Their defaults are 1e-8, 1000 and that of
/// `KrylovOptions::restart`. All other parameters are left out.
Teuchos::ParameterList named_solver_parameters(const Teuchos::ParameterList& given = {});

/// Translates `given` into the list that `direct_settings` or `krylov_settings` takes for the
/// solver `name`. A direct solver gets the sublist "Lytikos". A Krylov method also gets the other
/// parameters of `named_solver_parameters`, unless the sublist overrides them.
Teuchos::ParameterList own_parameters(const std::string& name, const Teuchos::ParameterList& given);

}  // namespace lytikos::trilinos
