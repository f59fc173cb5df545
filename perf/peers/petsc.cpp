// PETSc's Krylov methods on an assembled matrix, plain or with multigrid. --petsc can change any
// part of the solver.
#include <lytikos/core/compat/device.hpp>

#include "perf/peers/petsc_wide.hpp"

namespace lytikos::perf {
namespace {

void start_petsc() {
  PetscInitializeNoArguments();
  PetscPushErrorHandler(PetscMPIAbortErrorHandler, nullptr);
}

/// It destroys A, and ends PETSc.
Status solve_with_petsc(const Communicator& world, const drivers::Options& options, Mat A,
                        const Array<Complex, HostExecution>& right_side,
                        const std::function<void(KSP, int levels, double shift)>& precondition) {
  const bool symmetric = options.choice<bool>("method", {{"bicg", false}, {"cocg", true}});
  const auto levels = static_cast<int>(options.integer("levels", 0, 6));
  Vec b = nullptr, x = nullptr, r = nullptr;
  VecCreateMPIWithArray(world.native(), 1, right_side.size(), PETSC_DECIDE,
                        reinterpret_cast<const PetscScalar*>(right_side.data()), &b);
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
  if (levels > 0) precondition(ksp, levels, options.real("shift"));
  KSPSetNormType(ksp, KSP_NORM_UNPRECONDITIONED);
  PetscOptionsInsertString(nullptr, options.text("petsc").c_str());
  KSPSetFromOptions(ksp);
  const double start = wall_time();
  KSPSetUp(ksp);
  KSPSetUpOnBlocks(ksp);
  const double setup_seconds = world.max(wall_time() - start);
  // An untimed step touches the work vectors.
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
  return report_solve(world, options, iterations, seconds, r_norm / b_norm,
                      drivers::Report().add("setup_seconds", setup_seconds));
}

Status solve_built_in(const Communicator& world, const drivers::Options& options) {
  const HelmholtzSystem system(world, options);
  start_petsc();
  Mat A = assemble(system.slabs(), system.slabs(), 7,
                   [&](Index row, const auto& put) { system.for_each_in_row(row, put); });
  return solve_with_petsc(world, options, A, system.b, [&](KSP ksp, int levels, double shift) {
    set_multigrid(ksp, A, system.slabs(), levels, shift);
  });
}

Status solve_file(const Communicator& world, const drivers::Options& options) {
  const HostHelmholtz H = operator_of_file(world, options);
  const Extents& grid = H.slabs().grid();
  require(grid[0] == grid[1] && grid[0] == grid[2], "the model must be a cube");
  const std::vector<double> source = options.reals("source");
  if (source.size() != 3) options.refuse("source", "expected x, y and z");
  const auto b = H.make_vector(HostExecution());
  Wavefield(H).radiate(HostExecution(), {{{source[0], source[1], source[2]}}}, b);
  start_petsc();
  Mat A = assemble_by_probing(H);
  return solve_with_petsc(world, options, A, b, [&](KSP ksp, int levels, double shift) {
    set_galerkin_multigrid(ksp, A, H, levels, shift);
  });
}

Status solve(const Communicator& world, const drivers::Options& options) {
  return options.given("velocity") ? solve_file(world, options) : solve_built_in(world, options);
}

}  // namespace
}  // namespace lytikos::perf

int main(int argc, char** argv) {
  using namespace lytikos::perf;
  std::vector<lytikos::drivers::Option> options = helmholtz_peer_options();
  options.insert(options.end(),
                 {{"velocity", "FILE", "", "A cube of speeds, for 27 points and a matched layer"},
                  {"spacing", "H", "1", "Between its nodes"},
                  {"frequency", "F", "1", "In cycles"},
                  {"source", "X,Y,Z", "0,0,0", "In it"},
                  {"levels", "COUNT", "0", "Of multigrid; 1 is the shifted matrix alone"},
                  {"shift", "SHARE", "0.5", "The damping on the finest level"},
                  {"petsc", "OPTIONS", "", "For PETSc's own database"}});
  return lytikos::drivers::run_program(
      argc, argv, "peer-petsc", {{"helmholtz", "Solve a wave problem with PETSc", options, solve}});
}
