#include <lytikos/trilinos/krylov_settings.hpp>

#include "comm/adapters/trilinos/choice.hpp"

namespace lytikos::trilinos {

Teuchos::ParameterList valid_krylov_parameters() {
  const KrylovOptions defaults;
  Teuchos::ParameterList valid("Lytikos Krylov");
  add_choice<Method>(
      valid, "Method", "BiCG needs products with the transpose, and COCG needs \"Symmetric\"",
      {{"BiCG", Method::bicg}, {"COCG", Method::cocg}, {"BiCGSTAB", Method::bicgstab}});
  valid.set("Convergence Tolerance", defaults.tolerance, "For the 2-norm of b - Ax over that of b");
  valid.set("Maximum Iterations", static_cast<int>(defaults.max_iterations), "Restarts included");
  valid.set(
      "Symmetric", false,
      "A promise that operator and preconditioner equal their transposes, without conjugation");
  return valid;
}

KrylovSettings krylov_settings(const Communicator& comm, const Teuchos::ParameterList& parameters) {
  const auto list = validated(comm, parameters, valid_krylov_parameters());
  comm.require_same("the parameter \"Symmetric\"", list.get<bool>("Symmetric"));
  return {{Teuchos::getIntegralValue<Method>(list, "Method")},
          {list.get<double>("Convergence Tolerance"), list.get<int>("Maximum Iterations")},
          list.get<bool>("Symmetric")};
}

}  // namespace lytikos::trilinos
