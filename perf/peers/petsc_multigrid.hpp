// Multigrid on the shifted Laplacian, from PETSc's parts, as an expert in PETSc would build it.
#pragma once

#include <petscksp.h>

#include "perf/peers/helmholtz_system.hpp"

namespace lytikos::perf {

static_assert(sizeof(PetscScalar) == sizeof(Complex), "PETSc must be built for complex double");

/// The matrix from the grid of `columns` to that of `rows`, whose entries for_each_in_row gives.
template <class Entries>
Mat assemble(const Slabs& rows, const Slabs& columns, int row_length,
             const Entries& for_each_in_row) {
  Mat A = nullptr;
  MatCreateAIJ(rows.comm().native(), rows.local_size(), columns.local_size(), PETSC_DETERMINE,
               PETSC_DETERMINE, row_length, nullptr, row_length, nullptr, &A);
  const Index first = rows.planes().begin * rows.plane_size();
  for (Index row = first; row < first + rows.local_size(); ++row) {
    for_each_in_row(row, [&](Index column, Complex value) {
      MatSetValue(A, row, column, PetscScalar(value.real(), value.imag()), INSERT_VALUES);
    });
  }
  MatAssemblyBegin(A, MAT_FINAL_ASSEMBLY);
  MatAssemblyEnd(A, MAT_FINAL_ASSEMBLY);
  return A;
}

/// Trilinear. Coarse node i lies on fine node 2i + 1.
inline Mat interpolation(const Slabs& fine, const Slabs& coarse) {
  const Index n = fine.grid()[0], m = coarse.grid()[0];
  return assemble(fine, coarse, 8, [&](Index row, const auto& put) {
    const Extents node{row / (n * n), row / n % n, row % n};
    std::array<Range, 3> near;
    double weight = 1;
    for (int axis = 0; axis < 3; ++axis) {
      near[axis] = {std::max<Index>(node[axis] - 1, 0) / 2, std::min(node[axis] / 2 + 1, m)};
      if (node[axis] % 2 == 0) weight /= 2;
    }
    for (Index i = near[0].begin; i < near[0].end; ++i)
      for (Index j = near[1].begin; j < near[1].end; ++j)
        for (Index k = near[2].begin; k < near[2].end; ++k) put((i * m + j) * m + k, weight);
  });
}

/// The Laplacian times `coupling`, less the `mass` with its real part damped by 1 + i shift.
inline Mat shifted_laplacian(const Slabs& slabs, double coupling, Vec mass, double shift) {
  const PetscScalar* own = nullptr;
  VecGetArrayRead(mass, &own);
  const Index n = slabs.grid()[0], first = slabs.planes().begin * n * n;
  Mat A = assemble(slabs, slabs, 7, [&](Index row, const auto& put) {
    const PetscScalar m = own[row - first];
    put(row, 6 * coupling - Complex(m.real(), m.imag() + shift * m.real()));
    for (const Index stride : {Index{1}, n, n * n}) {
      if (row / stride % n > 0) put(row - stride, -coupling);
      if (row / stride % n < n - 1) put(row + stride, -coupling);
    }
  });
  VecRestoreArrayRead(mass, &own);
  return A;
}

/// With one level it only gives the solver the shifted matrix, for any preconditioner to work on.
inline void set_multigrid(KSP ksp, Mat A, Slabs slabs, int levels, double shift) {
  Vec mass = nullptr;
  MatCreateVecs(A, &mass, nullptr);
  MatGetDiagonal(A, mass);
  VecScale(mass, -1);
  VecShift(mass, 6);
  const auto matrix_at = [&](int depth) {
    return shifted_laplacian(slabs, 1 << depth, mass, shift * (1 + 0.2 * smaller(depth, 3)));
  };
  Mat S = matrix_at(0);
  KSPSetOperators(ksp, A, S);
  PC pc = nullptr;
  KSPGetPC(ksp, &pc);
  if (levels > 1) {
    PCSetType(pc, PCMG);
    PCMGSetLevels(pc, levels, nullptr);
    PCSetUseAmat(pc, PETSC_FALSE);
  }
  for (int level = levels - 1; levels > 1 && level >= 0; --level) {
    KSP smoother = nullptr;
    PCMGGetSmoother(pc, level, &smoother);
    KSPSetOperators(smoother, S, S);
    if (level == 0) break;
    const Slabs coarse = slabs.coarsened({true, true, true});
    Mat P = interpolation(slabs, coarse);
    PCMGSetInterpolation(pc, level, P);
    Vec coarse_mass = nullptr;
    MatCreateVecs(P, &coarse_mass, nullptr);
    MatMultTranspose(P, mass, coarse_mass);
    VecDestroy(&mass);
    MatDestroy(&P);
    MatDestroy(&S);
    mass = coarse_mass;
    slabs = coarse;
    S = matrix_at(levels - level);
  }
  MatDestroy(&S);
  VecDestroy(&mass);
}

}  // namespace lytikos::perf
