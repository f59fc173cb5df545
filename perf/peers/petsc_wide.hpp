// Lytikos' own 27-point matrix for a model file, assembled for PETSc.
#pragma once

#include <lytikos/io/model_file.hpp>
#include <lytikos/sparse/wave_model.hpp>

#include "perf/peers/petsc_multigrid.hpp"

namespace lytikos::perf {

using HostHelmholtz = HelmholtzOperator<Complex, HostExecution>;

/// A cube, with the defaults of `lytikos helmholtz`.
inline HostHelmholtz operator_of_file(const Communicator& world, const drivers::Options& options) {
  const auto file = io::open_model(world, options.text("velocity"));
  const Index n = file->shape().front();
  require(file->shape() == std::vector{n, n, n}, "the model must be a cube");
  Medium shape{{n, n, n}};
  shape.spacing.fill(options.positive("spacing"));
  shape.stencil = 27;
  shape.absorber = Absorber::pml;
  WaveModel model(world, shape, [&](Range planes) { return Material{planes, file->read(planes)}; });
  const double frequency = options.positive("frequency");
  const Slabs slabs(world, model.grid_at(frequency).grid());
  return {HostExecution(), slabs, model.medium_at(frequency, slabs), frequency};
}

/// With k² times 1 + i shift.
inline HostHelmholtz damped(const HostHelmholtz& H, double shift) {
  Medium medium = H.medium();
  medium.speed = [&H, root = std::sqrt(std::complex<double>(1, shift))](Index i, Index j, Index k) {
    return H.medium().speed(i, j, k) / root;
  };
  return {HostExecution(), H.slabs(), medium, H.frequency()};
}

/// A row's neighbours all differ in their indices modulo 3, so 27 products give all entries.
inline Mat assemble_by_probing(const HostHelmholtz& H) {
  const HostExecution exec;
  const Index n = H.slabs().grid()[0], first = H.slabs().planes().begin * n * n;
  const auto colour = [n](Index row) {
    return row / (n * n) % 3 * 9 + row / n % n % 3 * 3 + row % n % 3;
  };
  const auto probe = H.make_vector(exec);
  std::array<HostHelmholtz::Vector, 27> products;
  for (int each = 0; each < 27; ++each) {
    for (Index at = 0; at < H.local_size(); ++at) probe(at) = colour(first + at) == each ? 1 : 0;
    H.apply(exec, probe, products[each] = H.make_vector(exec));
  }
  return assemble(H.slabs(), H.slabs(), 27, [&](Index row, const auto& put) {
    const auto near = [n](Index at) { return Range{larger<Index>(at - 1, 0), smaller(at + 2, n)}; };
    const Range x = near(row / (n * n)), y = near(row / n % n), z = near(row % n);
    for (Index i = x.begin; i < x.end; ++i)
      for (Index j = y.begin; j < y.end; ++j)
        for (Index k = z.begin; k < z.end; ++k) {
          const Index column = (i * n + j) * n + k;
          put(column, products[colour(column)](row - first));
        }
  });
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
