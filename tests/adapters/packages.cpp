// The interfaces of Ifpack2, Amesos2 and Thyra. The example trilinos_packages has MueLu, additive
// Schwarz and Stratimikos' builder, which are slow to compile.
#include <Thyra_LinearOpWithSolveFactoryHelpers.hpp>
#include <Thyra_PreconditionerFactoryHelpers.hpp>

#include <lytikos/trilinos/amesos2.hpp>
#include <lytikos/trilinos/ifpack2.hpp>
#include <lytikos/trilinos/thyra.hpp>

#include "tests/adapters/named_system.hpp"
#include "tests/harness/refusal.hpp"

namespace lytikos::test {
namespace {

double transposed_error(const NamedSystem& system) {
  return solve_error(with_op(Op::transpose, system.a), gathered(system.comm, *system.x),
                     gathered(system.comm, *system.b));
}

Whole with_an_empty_column() {
  Whole a = random_matrix(30, 30, false);
  for (Index i = 0; i < 30; ++i) a(i, 7) = 0;
  return a;
}

auto in_thyra(const NamedSystem& system) {
  return Thyra::createConstLinearOp(Teuchos::RCP<const RealOperator>(system.A));
}

TEST(TrilinosPackages, Ifpack2AppliesTheInverseOfItsLastCompute) {
  on_ranks(3, {}, [](const Communicator& comm) {
    NamedSystem system(comm, random_matrix(30, 30, false));
    trilinos::Ifpack2Solver<double> inverse("LU", system.A);
    expect_refusal("compute()", [&] { inverse.apply(*system.b, *system.x); });
    inverse.compute();
    inverse.apply(*system.b, *system.x);
    EXPECT_LT(system.error(), 1e-15);
    inverse.apply(*system.b, *system.x, Teuchos::NO_TRANS, 3, -2);
    EXPECT_LT(system.error(), 1e-15);

    system.double_values();
    inverse.compute();
    inverse.apply(*system.b, *system.x, Teuchos::TRANS);
    EXPECT_LT(transposed_error(system), 1e-15);
    EXPECT_EQ(std::pair(inverse.getNumCompute(), inverse.getNumApply()), std::pair(2, 3));

    inverse.setMatrix(NamedSystem(comm, with_an_empty_column()).A);
    expect_refusal<Error>("singular", [&] { inverse.compute(); });
    EXPECT_FALSE(inverse.isComputed());
  });
}

TEST(TrilinosPackages, Amesos2FollowsNewValuesAndNewMatrices) {
  on_ranks(3, {}, [](const Communicator& comm) {
    NamedSystem system(comm, random_matrix(30, 30, false));
    const auto solver = trilinos::create_amesos2<Tpetra::CrsMatrix<double>, RealVectors>(
        "LU", system.A, system.x, system.b);
    solver->solve();  // which runs the phases that were left out
    EXPECT_LT(system.error(), 1e-15);
    system.double_values();
    solver->numericFactorization().solve();
    EXPECT_LT(system.error(), 1e-15);

    const NamedSystem other(comm, random_matrix(30, 30, false, 9));
    solver->setA(other.A, Amesos2::SYMBFACT);
    solver->solve(other.x.ptr(), other.b.ptr());
    EXPECT_LT(other.error(), 1e-15);
    solver->setParameters(
        Teuchos::parameterList(Teuchos::ParameterList("Amesos2").set("Transpose", true)));
    solver->solve(other.x.ptr(), other.b.ptr());
    EXPECT_LT(transposed_error(other), 1e-15);

    solver->setA(NamedSystem(comm, with_an_empty_column()).A);
    expect_refusal<Error>("singular", [&] { solver->solve(); });
  });
}

TEST(TrilinosPackages, ThyraSolvesAndTellsOfAFailure) {
  on_ranks(3, {}, [](const Communicator& comm) {
    NamedSystem system(comm, random_matrix(30, 30, false));
    const auto x = Thyra::createMultiVector(system.x), b = Thyra::createMultiVector(system.b);
    const trilinos::ThyraSolverFactory<double> factory("LU");
    const auto solver = Thyra::linearOpWithSolve(factory, in_thyra(system));
    EXPECT_EQ(solver->solve(Thyra::NOTRANS, *b, x.ptr()).solveStatus,
              Thyra::SOLVE_STATUS_CONVERGED);
    EXPECT_LT(system.error(), 1e-15);
    system.double_values();
    Thyra::initializeOp(factory, in_thyra(system), solver.ptr());
    EXPECT_EQ(solver->solve(Thyra::TRANS, *b, x.ptr()).solveStatus, Thyra::SOLVE_STATUS_CONVERGED);
    EXPECT_LT(transposed_error(system), 1e-15);

    const trilinos::ThyraPreconditionerFactory<double> preconditioners("LU");
    Thyra::apply(*Thyra::prec<double>(preconditioners, in_thyra(system))->getUnspecifiedPrecOp(),
                 Thyra::NOTRANS, *b, x.ptr());
    EXPECT_LT(system.error(), 1e-15);

    const NamedSystem singular(comm, with_an_empty_column());
    Thyra::initializeOp(factory, in_thyra(singular), solver.ptr());
    const auto failure = solver->solve(Thyra::NOTRANS, *b, x.ptr());
    EXPECT_EQ(failure.solveStatus, Thyra::SOLVE_STATUS_UNCONVERGED);
    EXPECT_NE(failure.message.find("singular"), std::string::npos) << failure.message;
    expect_refusal<Error>("singular",
                          [&] { return Thyra::prec<double>(preconditioners, in_thyra(singular)); });
  });
}

}  // namespace
}  // namespace lytikos::test
