// The source of the field that a model scatters from a plane wave.
#pragma once

#include <lytikos/sparse/wavefield.hpp>

#include "sparse/src/helmholtz/coefficients.hpp"
#include "sparse/src/stencil/wide_stencil.hpp"

namespace lytikos {

/// Sets a vector to the wave times factor(node) within the model, and to zero in the layer. Each
/// thread has its own copy of `factor`. Collective.
template <class Scalar, class Exec, class Factor>
void fill_with_wave(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
                    const PlaneWave& wave, Scalar* vector, const Factor& factor) {
  const Medium& medium = H.medium();
  const auto phases = wave.along_axes(medium, H.frequency());
  fill_rows(exec, H.slabs(), vector, [&](Index grid_i, Index grid_j, Scalar* row) {
    const Index i = grid_i - medium.margin(0, 0), j = grid_j - medium.margin(1, 0);
    if (!Range{0, medium.nodes[0]}.contains(i) || !Range{0, medium.nodes[1]}.contains(j)) return;
    Factor own = factor;
    for (Index k = 0; k < medium.nodes[2]; ++k) {
      const Index grid_k = k + medium.margin(2, 0);
      row[grid_k] = from_host<Scalar>(own(Extents{i, j, k}) *
                                      H.scheme().root_of_cell(grid_i, grid_j, grid_k) *
                                      (phases[0][i] * phases[1][j] * phases[2][k]));
    }
  });
}

/// (k² − k₀²) times the incident field.
template <class Scalar, class Exec>
void set_contrast_source(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
                         const PlaneWave& wave, Scalar* b) {
  const Discretization& scheme = H.scheme();
  auto contrast = remembering_last([&](std::complex<double> speed) {
    return scheme.gain(speed) *
           (scheme.squared_wavenumber(speed) - scheme.squared_wavenumber(wave.background));
  });
  fill_with_wave(exec, H, wave, b, [&H, contrast](const Extents& node) mutable {
    return contrast(std::apply(H.medium().speed, node));
  });
}

template <class Scalar>
struct BackgroundDefect {
  static constexpr int sums = 0;
  const Scalar* D;
  Scalar background;
  const Scalar* wave;
  Scalar* b;

  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Value*) const {
    at.set(b, (at(D) - spread<typename At::Value>(background)) * at(wave) - at(b));
  }
};

/// What the matrix leaves of the incident wave u. As an unknown that is φ u in the model and φ₀ u
/// in the background, where L φ₀ u = D₀ φ₀ u. So b = −A φ u = (D − D₀) φ₀ u − A (φ − φ₀) u.
template <class Scalar, class Exec>
void set_defect_source(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
                       const WideStencil<Scalar, Exec>& A, const PlaneWave& wave,
                       double background_density, Scalar* b) {
  const Medium& medium = H.medium();
  const Discretization& scheme = H.scheme();
  const auto incident = H.make_vector(exec);
  auto loss =
      remembering_last([&](std::complex<double> speed) { return 1.0 / scheme.gain(speed); });
  const std::complex<double> background = loss(wave.background) / std::sqrt(background_density);
  fill_with_wave(exec, H, wave, incident.data(),
                 [&medium, loss, background](const Extents& node) mutable {
                   const double density = medium.density ? std::apply(medium.density, node) : 1;
                   return loss(std::apply(medium.speed, node)) / std::sqrt(density) - background;
                 });
  A.apply(exec, incident.data(), b);
  fill_with_wave(exec, H, wave, incident.data(), [&](const Extents&) { return background; });
  for_entries<Scalar>(
      "lytikos::plane_wave", exec, {0, A.size()},
      BackgroundDefect<Scalar>{A.D.data(), from_host<Scalar>(scheme.mass(wave.background)),
                               incident.data(), b});
  exec.fence();
}

}  // namespace lytikos
