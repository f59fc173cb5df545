// One Poisson problem, solved with Lytikos inside MueLu, Ifpack2, Amesos2 and Stratimikos.
#include <iostream>

#include <BelosPseudoBlockCGSolMgr.hpp>
#include <BelosTpetraAdapter.hpp>
#include <Ifpack2_AdditiveSchwarz.hpp>
#include <MueLu_CreateTpetraPreconditioner.hpp>
#include <Stratimikos_DefaultLinearSolverBuilder.hpp>
#include <Thyra_LinearOpWithSolveFactoryHelpers.hpp>
#include <Tpetra_Core.hpp>

#include <lytikos/trilinos/amesos2.hpp>
#include <lytikos/trilinos/ifpack2.hpp>
#include <lytikos/trilinos/stratimikos.hpp>

#include "poisson.hpp"

/// Returns whether the conjugate gradients converge in so many iterations.
bool iterate(const Poisson& system, const RCP<const Operator>& preconditioner, int iterations) {
  const auto problem =
      rcp(new Belos::LinearProblem<double, Vectors, Operator>(system.A, system.x, system.b));
  problem->setLeftPrec(preconditioner);
  problem->setProblem();
  const auto list = Teuchos::parameterList();
  list->set("Maximum Iterations", iterations).set("Convergence Tolerance", 1e-11);
  return Belos::PseudoBlockCGSolMgr<double, Vectors, Operator>(problem, list).solve() ==
         Belos::Converged;
}

bool as_coarse_solver(const Poisson& system, const Teuchos::ParameterList& own) {
  Teuchos::ParameterList list;
  list.set("coarse: type", "Lytikos Cholesky").set("coarse: max size", 500);
  list.set("verbosity", "none").sublist("coarse: params").set("Lytikos", own);
  const RCP<Operator> multigrid = MueLu::CreateTpetraPreconditioner(RCP<Operator>(system.A), list);
  return iterate(system, multigrid, 20);
}

bool as_preconditioner(const Poisson& system, const Teuchos::ParameterList& own) {
  const auto exact = rcp(new lytikos::trilinos::Ifpack2Solver<double>("Cholesky", system.A));
  exact->setParameters(Teuchos::ParameterList().set("Lytikos", own));
  exact->compute();
  return iterate(system, exact, 1);
}

bool on_subdomains(const Poisson& system, const Teuchos::ParameterList& own) {
  const auto schwarz = rcp(new Ifpack2::AdditiveSchwarz<Tpetra::RowMatrix<double>>(system.A));
  schwarz->setInnerPreconditioner(rcp(new lytikos::trilinos::Ifpack2Solver<double>("Cholesky")));
  Teuchos::ParameterList list;
  list.sublist("inner preconditioner parameters").set("Lytikos", own);
  schwarz->setParameters(list);
  schwarz->initialize();
  schwarz->compute();
  return iterate(system, schwarz, 40);
}

bool as_amesos2_solver(const Poisson& system, const Teuchos::ParameterList& own) {
  const auto solver =
      lytikos::trilinos::create_amesos2<Matrix, Vectors>("LU", system.A, system.x, system.b);
  solver->setParameters(
      Teuchos::parameterList(Teuchos::ParameterList("Amesos2").set("Lytikos", own)));
  solver->symbolicFactorization().numericFactorization().solve();
  return solver->getStatus().getNumSolve() == 1;
}

bool in_stratimikos(const Poisson& system, const Teuchos::ParameterList& own, const char* solver,
                    const char* preconditioner) {
  Stratimikos::DefaultLinearSolverBuilder builder;
  lytikos::trilinos::enable_in_stratimikos<double>(builder);
  const auto list = Teuchos::parameterList();
  list->set("Linear Solver Type", solver).set("Preconditioner Type", preconditioner);
  list->sublist("Linear Solver Types").set("Lytikos LDLT", own);
  list->sublist("Preconditioner Types").set("Lytikos LU", own);
  builder.setParameterList(list);

  const auto A = Thyra::createConstLinearOp(RCP<const Operator>(system.A));
  const auto inverse = Thyra::linearOpWithSolve(*builder.createLinearSolveStrategy(""), A);
  const auto x = Thyra::createMultiVector(system.x), b = Thyra::createMultiVector(system.b);
  return inverse->solve(Thyra::NOTRANS, *b, x.ptr()).solveStatus == Thyra::SOLVE_STATUS_CONVERGED;
}

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard scope(&argc, &argv);
  const auto comm = Tpetra::getDefaultComm();
  const Poisson system(comm, 14);
  int failures = 0;
  Teuchos::ParameterList own;
  own.set("Ordering", "metis");
  const auto check = [&](const char* name, bool has_converged) {
    const double error = system.take_error();
    if (comm->getRank() == 0) std::cout << name << ": error " << error << '\n';
    failures += has_converged && error < 1e-8 ? 0 : 1;
  };
  check("MueLu", as_coarse_solver(system, own));
  check("Ifpack2", as_preconditioner(system, own));
  check("Additive Schwarz", on_subdomains(system, own));
  check("Amesos2", as_amesos2_solver(system, own));
  check("Stratimikos", in_stratimikos(system, own, "Lytikos LDLT", "None"));
  check("Belos in Stratimikos", in_stratimikos(system, own, "Belos", "Lytikos LU"));

  // The parameters reach Lytikos, which refuses a wrong value.
  own.set("Ordering", "misspelt");
  for (const auto solve : {as_preconditioner, on_subdomains, as_amesos2_solver}) {
    try {
      solve(system, own);
      ++failures;
    } catch (const std::exception& refusal) {
      failures += std::string(refusal.what()).find("misspelt") == std::string::npos ? 1 : 0;
    }
  }
  return failures;
}
