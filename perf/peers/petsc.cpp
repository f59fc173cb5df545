// PETSc's Krylov methods on an assembled matrix, plain or with multigrid. --petsc can change any
// part of the solver.
#include <lytikos/core/compat/device.hpp>

#include "perf/peers/petsc_multigrid.hpp"

namespace lytikos::perf {
namespace {

Status solve_with_petsc(const Communicator& world, const drivers::Options& options) {
  const HelmholtzSystem system(world, options);
  const bool symmetric = options.choice<bool>("method", {{"bicg", false}, {"cocg", true}});
  const auto levels = static_cast<int>(options.integer("levels", 0, 6));
  PetscInitializeNoArguments();
  PetscPushErrorHandler(PetscMPIAbortErrorHandler, nullptr);
  Mat A = assemble(system.slabs(), system.slabs(), 7,
                   [&](Index row, const auto& put) { system.for_each_in_row(row, put); });
  Vec b = nullptr, x = nullptr, r = nullptr;
  VecCreateMPIWithArray(world.native(), 1, system.rows().size(), system.order(),
                        reinterpret_cast<const PetscScalar*>(system.b.data()), &b);
  VecDuplicate(b, &x);
  VecDuplicate(b, &r);
  KSP ksp = nullptr;
  PC pc = nullptr;
  KSPCreate(world.native(), &ksp);
  KSPSetOperators(ksp, A, A);
  KSPSetType(ksp, symmetric ? KSPCG : KSPBICG);
  if (symmetric) KSPCGSetType(ksp, KSP_CG_SYMMETRIC);
  KSPGetPC(ksp, &pc);
  PCSetType(pc, PCNONE);
  if (levels > 0) set_multigrid(ksp, A, system.slabs(), levels, options.real("shift"));
  KSPSetNormType(ksp, KSP_NORM_UNPRECONDITIONED);
  PetscOptionsInsertString(nullptr, options.text("petsc").c_str());
  KSPSetFromOptions(ksp);
  // An untimed step first sets the solver up, and touches the work vectors.
  KSPSetTolerances(ksp, 0, 0, 1e30, 1);
  KSPSolve(ksp, b, x);
  KSPSetTolerances(ksp, options.real("tolerance"), 0, 1e30, options.integer("max-iterations", 1));
  world.barrier();
  const double begin = wall_time();
  KSPSolve(ksp, b, x);
  const double seconds = wall_time() - begin;

  PetscInt iterations = 0;
  PetscReal r_norm = 0, b_norm = 0;
  KSPGetIterationNumber(ksp, &iterations);
  MatResidual(A, b, x, r);
  VecNorm(r, NORM_2, &r_norm);
  VecNorm(b, NORM_2, &b_norm);
  KSPDestroy(&ksp);
  for (Vec* vector : {&b, &x, &r}) VecDestroy(vector);
  MatDestroy(&A);
  PetscFinalize();
  return report_solve(world, options, iterations, seconds, r_norm / b_norm);
}

}  // namespace
}  // namespace lytikos::perf

int main(int argc, char** argv) {
  using namespace lytikos::perf;
  std::vector<lytikos::drivers::Option> options = helmholtz_peer_options();
  options.insert(options.end(),
                 {{"levels", "COUNT", "0", "Of multigrid; 1 is the shifted matrix alone"},
                  {"shift", "SHARE", "0.5", "The damping on the finest level"},
                  {"petsc", "OPTIONS", "", "For PETSc's own database"}});
  return lytikos::drivers::run_program(
      argc, argv, "peer-petsc",
      {{"helmholtz", "Solve a built-in model with PETSc", options, solve_with_petsc}});
}
