// The source of the field that a model scatters from a plane wave.
#pragma once

#include <lytikos/sparse/wavefield.hpp>

#include "sparse/src/grid/stencil_matrix.hpp"
#include "sparse/src/waves/coefficients.hpp"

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

template <class Scalar>
struct BackgroundDefect {
  static constexpr int sums = 0;
  /// D − D₀ is offset + sign · stored.
  const Scalar* stored;
  Scalar offset;
  Real<Scalar> sign;
  const Scalar* wave;
  Scalar* b;

  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Value*) const {
    at.set(b, (spread<typename At::Value>(offset) + sign * at(stored)) * at(wave) - at(b));
  }
};

/// What the matrix leaves of the incident wave u. As an unknown that is φ u in the model and φ₀ u
/// in the background, where L φ₀ u = D₀ φ₀ u. So b = −A φ u = (D − D₀) φ₀ u − A (φ − φ₀) u.
template <class Scalar, class Exec>
void set_defect_source(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
                       const PlaneWave& wave, double background_density, Scalar* b) {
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
  H.apply(exec, incident, Array<Scalar, Exec>(b, H.local_size()));
  fill_with_wave(exec, H, wave, incident.data(), [&](const Extents&) { return background; });
  const auto [stored, offset, sign] = H.stencil()->stored_diagonal();
  for_entries<Scalar>(
      "lytikos::plane_wave", exec, {0, H.local_size()},
      BackgroundDefect<Scalar>{stored, from_host<Scalar>(offset - scheme.mass(wave.background)),
                               Real<Scalar>(sign), incident.data(), b});
  exec.fence();
}

}  // namespace lytikos
