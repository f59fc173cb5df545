#include <Teuchos_DefaultMpiComm.hpp>
#include <Tpetra_CrsMatrix.hpp>

#include <lytikos/trilinos/named_solver.hpp>

#include "tests/front_ends/caller.hpp"

namespace lytikos::test {
namespace {

std::optional<Answer> solve_in_trilinos(const Problem& problem) {
  if (problem.task == "helmholtz") return {};
  using Map = Tpetra::Map<>;
  using Global = Map::global_ordinal_type;
  const Global n = problem.rows;
  const auto map =
      Teuchos::rcp(new Map(n, 0, Teuchos::rcp(new Teuchos::MpiComm<int>(MPI_COMM_WORLD))));
  const auto A = Teuchos::rcp(new Tpetra::CrsMatrix<double>(map, n));
  Tpetra::Vector<double> b(map), x(map);
  for (Global i = 0; i < n; ++i) {
    b.replaceGlobalValue(i, problem.b[i]);
    for (Global j = 0; j < n; ++j) {
      const double value = problem.values[i * n + j];
      if (value != 0) A->insertGlobalValues(i, 1, &value, &j);
    }
  }
  A->fillComplete();

  const char* name = problem.task == "lu" ? "LU" : problem.task == "sparse" ? "BiCG" : "Cholesky";
  trilinos::NamedSolver<double, Map::local_ordinal_type, Global, Map::node_type> solver(name, A,
                                                                                        {});
  const trilinos::NamedReport report = solver.solve(b, x, nullptr);
  const auto entries = x.getData();
  return Answer{to_string(report.status),
                report.status == Status::ok ? report.warnings : Warnings{report.cause},
                {entries.begin(), entries.end()}};
}

[[maybe_unused]] const bool has_trilinos_caller =
    callers.emplace("Trilinos", solve_in_trilinos).second;

}  // namespace
}  // namespace lytikos::test
