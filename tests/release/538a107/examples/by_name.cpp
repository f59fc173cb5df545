// A Trilinos program that takes its solver's name from an XML file. Nothing in it speaks of
// Lytikos: it is only linked with Lytikos::belos.
#include <iostream>

#include <BelosSolverFactory.hpp>
#include <BelosTpetraAdapter.hpp>
#include <Teuchos_XMLParameterListHelpers.hpp>
#include <Tpetra_Core.hpp>
#include <Tpetra_CrsMatrix.hpp>

using Teuchos::rcp;
using Vectors = Tpetra::MultiVector<double>;
using Operator = Tpetra::Operator<double>;

bool solve(const Teuchos::RCP<Teuchos::ParameterList>& list) {
  const auto map = rcp(new Tpetra::Map<>(200, 0, Tpetra::getDefaultComm()));
  const auto A = rcp(new Tpetra::CrsMatrix<double>(map, 2));
  for (auto row = map->getMinGlobalIndex(); row <= map->getMaxGlobalIndex(); ++row)
    A->insertGlobalValues(row, Teuchos::tuple(row, (row + 1) % 200), Teuchos::tuple(3.0, -1.0));
  A->fillComplete();
  const auto x = rcp(new Vectors(map, 1)), b = rcp(new Vectors(map, 1));
  b->putScalar(1);
  const auto problem = rcp(new Belos::LinearProblem<double, Vectors, Operator>(A, x, b));
  problem->setProblem();

  Belos::SolverFactory<double, Vectors, Operator> factory;
  const auto solver = factory.create(list->get<std::string>("Name"), sublist(list, "Settings"));
  solver->setProblem(problem);
  const bool converged = solver->solve() == Belos::Converged;

  const double largest = x->getVector(0)->normInf();
  if (map->getComm()->getRank() == 0) std::cout << solver->description() << ": " << largest << '\n';
  return converged && std::abs(largest - 0.5) < 1e-9;
}

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard scope(&argc, &argv);
  return argc == 2 && solve(Teuchos::getParametersFromXmlFile(argv[1])) ? 0 : 1;
}
