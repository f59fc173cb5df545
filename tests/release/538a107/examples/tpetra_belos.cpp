// On all ranks but the first, Belos's GMRES solves a convection-diffusion problem, preconditioned
// by the dense Cholesky factor of its diffusion part.
#include <iostream>

#include <BelosPseudoBlockGmresSolMgr.hpp>
#include <BelosTpetraAdapter.hpp>
#include <Teuchos_StackedTimer.hpp>
#include <Tpetra_Core.hpp>

#include <lytikos/trilinos/dense_inverse.hpp>

using Teuchos::rcp;
using Teuchos::RCP;
using Vectors = Tpetra::MultiVector<double>;
using Operator = Tpetra::Operator<double>;

RCP<Tpetra::CrsMatrix<double>> assemble(const RCP<const Tpetra::Map<>>& map, double wind) {
  const auto A = rcp(new Tpetra::CrsMatrix<double>(map, 3));
  for (auto row = map->getMinGlobalIndex(); row <= map->getMaxGlobalIndex(); ++row) {
    for (auto column = row - 1; column <= row + 1; ++column) {
      if (column < 0 || column > map->getMaxAllGlobalIndex()) continue;
      const double value = column == row ? 2 : -1 + wind * double(column - row);
      A->insertGlobalValues(row, 1, &value, &column);
    }
  }
  A->fillComplete();
  return A;
}

bool solve(const RCP<const Teuchos::Comm<int>>& comm) {
  const auto timer = rcp(new Teuchos::StackedTimer("example"));
  Teuchos::TimeMonitor::setStackedTimer(timer);
  const auto map = rcp(new Tpetra::Map<>(500, 0, comm));
  const auto x = rcp(new Vectors(map, 1)), b = rcp(new Vectors(map, 1));
  b->putScalar(1);

  Teuchos::ParameterList dense;
  dense.set("Factorization", "Cholesky");
  const auto inverse = rcp(new lytikos::trilinos::DenseInverse<double>(*assemble(map, 0), dense));
  if (!*inverse) return false;

  const auto problem =
      rcp(new Belos::LinearProblem<double, Vectors, Operator>(assemble(map, 0.005), x, b));
  problem->setRightPrec(inverse);
  problem->setProblem();
  const auto gmres = Teuchos::parameterList();
  gmres->set("Maximum Iterations", 20).set("Convergence Tolerance", 1e-8);
  Belos::PseudoBlockGmresSolMgr<double, Vectors, Operator> solver(problem, gmres);
  const bool converged = solver.solve() == Belos::Converged;

  if (comm->getRank() == 0) std::cout << solver.getNumIters() << " iterations\n";
  timer->stopBaseTimer();
  timer->report(std::cout, comm);
  return converged;
}

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard scope(&argc, &argv);
  const auto world = Tpetra::getDefaultComm();
  const bool works = world->getRank() > 0 || world->getSize() == 1;
  const auto part = world->split(works ? 1 : 0, 0);
  return !works || solve(part) ? 0 : 1;
}
