// Lytikos' own 27-point matrix for a model file, assembled for PETSc.
#pragma once

#include "perf/peers/model_operator.hpp"
#include "perf/peers/petsc_multigrid.hpp"

namespace lytikos::perf {

/// With k² times 1 + i shift.
inline HostHelmholtz damped(const HostHelmholtz& H, double shift) {
  Medium medium = H.medium();
  medium.speed = [&H, root = std::sqrt(std::complex<double>(1, shift))](Index i, Index j, Index k) {
    return H.medium().speed(i, j, k) / root;
  };
  return {HostExecution(), H.slabs(), medium, H.frequency()};
}

inline Mat assemble_by_probing(const HostHelmholtz& H) {
  const ProbedMatrix probed(H);
  return assemble(H.slabs(), H.slabs(), 27,
                  [&](Index row, const auto& put) { probed.for_each_in_row(row, put); });
}

/// The coarse matrices are Galerkin's, which carry the matched layer with them.
inline void set_galerkin_multigrid(KSP ksp, Mat A, const HostHelmholtz& H, int levels,
                                   double shift) {
  Mat S = assemble_by_probing(damped(H, shift));
  KSPSetOperators(ksp, A, S);
  MatDestroy(&S);
  if (levels == 1) return;
  PC pc = nullptr;
  KSPGetPC(ksp, &pc);
  PCSetType(pc, PCMG);
  PCMGSetLevels(pc, levels, nullptr);
  PCSetUseAmat(pc, PETSC_FALSE);
  PCMGSetGalerkin(pc, PC_MG_GALERKIN_PMAT);
  Slabs slabs = H.slabs();
  for (int level = levels - 1; level > 0; --level) {
    const Slabs coarse = slabs.coarsened({true, true, true});
    Mat P = interpolation(slabs, coarse);
    PCMGSetInterpolation(pc, level, P);
    MatDestroy(&P);
    slabs = coarse;
  }
}

}  // namespace lytikos::perf
