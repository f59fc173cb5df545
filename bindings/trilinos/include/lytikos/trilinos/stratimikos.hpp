// The direct solvers in Stratimikos, by name:
//
//   Stratimikos::DefaultLinearSolverBuilder builder;
//   lytikos::trilinos::enable_in_stratimikos<double>(builder);
#pragma once

#include <Teuchos_AbstractFactory.hpp>

#include <lytikos/trilinos/thyra.hpp>

namespace lytikos::trilinos {

namespace detail {

template <class Factory>
struct FactoryByName final : Teuchos::AbstractFactory<typename Factory::Interface> {
  explicit FactoryByName(std::string solver) : name(std::move(solver)) {}
  Teuchos::RCP<typename Factory::Interface> create() const override {
    return Teuchos::rcp(new Factory(name));
  }
  std::string name;
};

}  // namespace detail

/// Adds "Lytikos LU", "Lytikos Cholesky" and "Lytikos LDLT" to a builder's values of "Linear Solver
/// Type" and of "Preconditioner Type". `Types` are the template arguments of `Tpetra::Operator`.
template <class... Types, class Builder>
void enable_in_stratimikos(Builder& builder) {
  for (const std::string& name : solver_names()) {
    if (!is_direct_solver(name)) continue;
    builder.setLinearSolveStrategyFactory(
        Teuchos::rcp(new detail::FactoryByName<ThyraSolverFactory<Types...>>(name)),
        "Lytikos " + name);
    builder.setPreconditioningStrategyFactory(
        Teuchos::rcp(new detail::FactoryByName<ThyraPreconditionerFactory<Types...>>(name)),
        "Lytikos " + name);
  }
}

}  // namespace lytikos::trilinos
