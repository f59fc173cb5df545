// The solvers are registered by linking Lytikos::belos and Lytikos::linear_solvers.
#include <lytikos/trilinos/dense_inverse.hpp>

#include "tests/adapters/named_system.hpp"
#include "tests/harness/refusal.hpp"
#include "tests/harness/tools.hpp"

namespace lytikos::test {
namespace {

/// As a code would have it for a solver of Belos' own.
Teuchos::ParameterList list_for_belos() {
  Teuchos::ParameterList list;
  return list.set("Convergence Tolerance", 1e-12).set("Verbosity", 0).set("Block Size", 1);
}

TEST(TrilinosFactories, EachNameSolvesThroughBoth) {
  on_ranks(3, {}, [](const Communicator& comm) {
    const NamedSystem system(comm, good_matrix<double>(Factorization::cholesky, 30));
    for (const std::string& name : trilinos::solver_names()) {
      SCOPED_TRACE(name);
      const auto manager = system.belos("Lytikos " + name, list_for_belos());
      EXPECT_EQ(manager->solve(), Belos::Converged);
      EXPECT_LT(system.error(), 1e-12);
      EXPECT_TRUE(manager->achievedTol() > 0 && manager->achievedTol() <= 1e-12);
      EXPECT_EQ(manager->getNumIters() == 0, trilinos::is_direct_solver(name));

      const auto solver = system.linear_solver(name);
      solver->setParameters(Teuchos::parameterList(list_for_belos()));
      solver->symbolic();
      solver->numeric();
      solver->solve(*system.x, *system.b);
      EXPECT_LT(system.error(), 1e-12);
    }
  });
}

TEST(TrilinosFactories, NewValuesAreFactoredAnew) {
  on_ranks(2, {}, [](const Communicator& comm) {
    NamedSystem system(comm, random_matrix(30, 30, false));
    const auto manager = system.belos("lytikos lu");
    const auto solver = system.linear_solver("lu");
    EXPECT_EQ(manager->solve(), Belos::Converged);
    solver->numeric();
    system.double_values();
    EXPECT_EQ(manager->solve(), Belos::Converged);
    EXPECT_LT(system.error(), 1e-15);
    solver->numeric();
    solver->solve(*system.x, *system.b);
    EXPECT_LT(system.error(), 1e-15);
  });
}

TEST(TrilinosFactories, TheFactorAndTheAnalysisAreKeptWhileTheyServe) {
  on_ranks(3, {}, [](const Communicator& comm) {
    Whole a(30, 30);
    for (Index i = 0; i < 30; ++i) {
      a(i, i) = 3;
      a(i, (i + 7) % 30) = -1;
    }
    NamedSystem system(comm, a);
    trilinos::DirectInverse<double> inverse("LU");
    const auto expect_counts = [&](Index factorizations, Index analyses) {
      const auto A = crs_of<double>(system.map, system.map, 3, system.a);
      EXPECT_EQ(inverse.factor(A).status, Status::ok);
      EXPECT_EQ(std::pair(inverse.factorizations(), inverse.analyses()),
                std::pair(factorizations, analyses));
      inverse.apply(*system.b, *system.x);
      EXPECT_LT(system.error(), 1e-15);
    };
    expect_counts(1, 1);
    expect_counts(1, 1);
    system.a(4, 4) = 5;
    expect_counts(2, 1);
    system.a(4, 20) = 1;
    expect_counts(3, 2);
    inverse.apply(*system.b, *system.x, Teuchos::TRANS);
    EXPECT_LT(solve_error(with_op(Op::transpose, system.a), gathered(comm, *system.x),
                          gathered(comm, *system.b)),
              1e-15);

    const auto manager = system.belos("Lytikos LU");
    EXPECT_EQ(manager->solve(), Belos::Converged);
    const Observer observer;
    EXPECT_EQ(manager->solve(), Belos::Converged);
    EXPECT_EQ(observer.regions.count("lytikos::direct_factor"), 0);
    EXPECT_EQ(observer.regions.count("lytikos::direct_solve"), 1);
  });
}

TEST(TrilinosFactories, BothStoragesAgreeOnAnIndefiniteMatrix) {
  on_ranks(2, {}, [](const Communicator& comm) {
    Whole a = good_matrix<double>(Factorization::cholesky, 30);
    a(9, 9) = -a(9, 9);
    const NamedSystem system(comm, a);
    for (const char* storage : {"sparse", "dense"}) {
      Teuchos::ParameterList list;
      list.sublist("Lytikos").set("Storage", storage);
      EXPECT_EQ(system.belos("Lytikos Cholesky", list)->solve(), Belos::Unconverged);
      EXPECT_EQ(system.belos("Lytikos LDLT", list)->solve(), Belos::Converged);
      EXPECT_LT(system.error(), 1e-15);
    }
  });
}

TEST(TrilinosFactories, PreconditionersOfTheProblemAreUsed) {
  on_ranks(2, {}, [](const Communicator& comm) {
    const Whole left = random_matrix(30, 30, false, 1), right = random_matrix(30, 30, false, 2);
    const NamedSystem system(comm, left * right);
    const auto inverse = [&](const Whole& a) {
      return Teuchos::rcp(
          new trilinos::DenseInverse<double>(*crs_of<double>(system.map, system.map, 3, a)));
    };
    system.problem->setLeftPrec(inverse(left));
    system.problem->setRightPrec(inverse(right));
    for (const char* name : {"Lytikos GMRES", "Lytikos BiCG"}) {
      const auto manager = system.belos(name);
      EXPECT_EQ(manager->solve(), Belos::Converged);
      EXPECT_EQ(manager->getNumIters(), 1);
    }
  });
}

TEST(TrilinosFactories, FailuresAreTold) {
  on_ranks(3, {}, [](const Communicator& comm) {
    Whole a = good_matrix<double>(Factorization::cholesky, 30);
    a(3, 20) += 1;
    const NamedSystem lopsided(comm, a);
    EXPECT_EQ(lopsided.belos("Lytikos Cholesky")->solve(), Belos::Converged);  // by LU
    EXPECT_LT(lopsided.error(), 1e-15);
    Teuchos::ParameterList list;
    EXPECT_EQ(lopsided.belos("Lytikos GMRES", list.set("Maximum Iterations", 2))->solve(),
              Belos::Unconverged);
    list.sublist("Lytikos").set("Blocksize", 8);
    expect_refusal("Blocksize", [&] { return lopsided.belos("Lytikos LU", list)->solve(); });
    expect_refusal("LU, Cholesky", [&] { return lopsided.linear_solver("QR"); });

    for (Index i = 0; i < 30; ++i) a(i, 7) = 0;
    const NamedSystem singular(comm, a);
    EXPECT_EQ(singular.belos("Lytikos LU")->solve(), Belos::Unconverged);
    expect_refusal<Error>("singular", [&] { return singular.linear_solver("LU")->numeric(); });
  });
}

}  // namespace
}  // namespace lytikos::test
