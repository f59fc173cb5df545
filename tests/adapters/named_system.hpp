// A small system on awkward Maps, and the solvers that Trilinos' two factories make for it.
#pragma once

#include <Trilinos_Details_LinearSolver.hpp>
#include <Trilinos_Details_LinearSolverFactory.hpp>

#include <lytikos/trilinos/belos.hpp>

#include "tests/adapters/tpetra.hpp"

namespace lytikos::test {

using RealVectors = Tpetra::MultiVector<double>;
using RealOperator = Tpetra::Operator<double>;
using BelosProblem = Belos::LinearProblem<double, RealVectors, RealOperator>;

struct NamedSystem {
  NamedSystem(const Communicator& comm, const Whole& a)
      : comm(comm), a(a), map(awkward_map(comm, 30, 3)), A(crs_of<double>(map, map, 3, a)) {}

  double error() const { return solve_error(a, gathered(comm, *x), gathered(comm, *b)); }

  /// Doubles the matrix's values in their place.
  void double_values() {
    A->resumeFill();
    A->scale(2);
    A->fillComplete(map, map);
    for (Complex& entry : a.entries) entry *= 2;
  }

  auto belos(const std::string& name, const Teuchos::ParameterList& list = {}) const {
    const auto solver = Belos::SolverFactory<double, RealVectors, RealOperator>().create(
        name, Teuchos::parameterList(list));
    x->putScalar(0);
    problem->setProblem();
    solver->setProblem(problem);
    return solver;
  }

  auto linear_solver(const std::string& name) const {
    const auto solver =
        Trilinos::Details::getLinearSolver<RealVectors, RealOperator, double>("Lytikos", name);
    x->putScalar(0);
    solver->setMatrix(A);
    return solver;
  }

  Communicator comm;
  Whole a;
  MapPointer map;
  Teuchos::RCP<Tpetra::CrsMatrix<double>> A;
  Teuchos::RCP<RealVectors> x = Teuchos::rcp(new RealVectors(map, 2)),
                            b = Teuchos::rcp(new RealVectors(
                                vectors_of<double>(map, random_matrix(30, 2, false, 5))));
  Teuchos::RCP<BelosProblem> problem = Teuchos::rcp(new BelosProblem(A, x, b));
};

}  // namespace lytikos::test
