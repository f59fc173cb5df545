// Lytikos and KLU2 inside Trilinos, on a Poisson problem: by name, and as MueLu's coarse solver.
#include <Amesos2.hpp>
#include <BelosSolverFactory.hpp>
#include <BelosTpetraAdapter.hpp>
#include <MueLu_CreateTpetraPreconditioner.hpp>
#include <Teuchos_DefaultMpiComm.hpp>

#include <lytikos/core/compat/device.hpp>

#include "drivers/frame/program.hpp"
#include "drivers/frame/report.hpp"
#include "examples/poisson.hpp"

namespace lytikos::perf {
namespace {

bool solve_by_belos(const Poisson& system, const char* name, const RCP<Operator>& preconditioner,
                    int times) {
  const auto problem =
      rcp(new Belos::LinearProblem<double, Vectors, Operator>(system.A, system.x, system.b));
  problem->setLeftPrec(preconditioner);
  const auto list = Teuchos::parameterList();
  list->set("Convergence Tolerance", 1e-10);
  const auto solver = Belos::SolverFactory<double, Vectors, Operator>().create(name, list);
  for (int time = 0; time < times; ++time) {
    system.x->putScalar(0);
    problem->setProblem();
    solver->setProblem(problem);
    if (solver->solve() != Belos::Converged) return false;
  }
  return true;
}

template <class Work>
Status timed(const Communicator& world, const drivers::Options& options, const Work& work) {
  const Poisson system(rcp(new Teuchos::MpiComm<int>(world.native())), options.integer("side", 2));
  const double start = wall_time();
  const bool has_converged =
      work(system, options.choice<bool>("solver", {{"lytikos", true}, {"klu2", false}}));
  const double seconds = world.max(wall_time() - start), error = system.take_error();
  const Status status = has_converged && error < 1e-7 ? Status::ok : Status::inaccurate;
  drivers::Report()
      .add("status", status)
      .add("seconds", seconds)
      .add("error", error)
      .print(world, options);
  return status;
}

Status by_name(const Communicator& world, const drivers::Options& options) {
  return timed(world, options, [](const Poisson& system, bool is_ours) {
    if (is_ours) return solve_by_belos(system, "Lytikos LU", Teuchos::null, 1);
    Amesos2::create<Matrix, Vectors>("KLU2", system.A, system.x, system.b)->solve();
    return true;
  });
}

Status in_muelu(const Communicator& world, const drivers::Options& options) {
  return timed(world, options, [](const Poisson& system, bool is_ours) {
    Teuchos::ParameterList list;
    list.set("coarse: type", is_ours ? "Lytikos LU" : "KLU2").set("max levels", 2);
    list.set("verbosity", "none");
    return solve_by_belos(system, "CG",
                          MueLu::CreateTpetraPreconditioner(RCP<Operator>(system.A), list), 3);
  });
}

}  // namespace
}  // namespace lytikos::perf

int main(int argc, char** argv) {
  const std::vector<lytikos::drivers::Option> options{
      {"side", "NODES", "30", "Of the cube"},
      {"solver", "lytikos|klu2", "lytikos", "The direct solver"}};
  return lytikos::drivers::run_program(
      argc, argv, "peer-trilinos",
      {{"name", "Factor and solve once", options, lytikos::perf::by_name},
       {"muelu", "Set up two levels, and solve three times", options, lytikos::perf::in_muelu}});
}
