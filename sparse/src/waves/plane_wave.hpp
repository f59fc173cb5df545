// The source of the field that a model scatters from a plane wave.
#pragma once

#include <lytikos/sparse/wavefield.hpp>

#include "sparse/src/grid/stencil_matrix.hpp"
#include "sparse/src/waves/coefficients.hpp"
#include "sparse/src/waves/field_factor.hpp"
#include "sparse/src/waves/footprint.hpp"

namespace lytikos {

enum class WaveExtent {
  model,  ///< the wave is zero in the layer
  taps    ///< it goes on as far as a point of the model may touch
};

ProductOnGrid wave_on_unknowns(const PlaneWave& wave, const Discretization& scheme,
                               WaveExtent extent);

/// Returns a wave as interpolation needs it, or null if there is none.
template <class Scalar, class Exec>
std::unique_ptr<const ProductOnGrid> incident_wave(const HelmholtzOperator<Scalar, Exec>& H,
                                                   const std::optional<PlaneWave>& wave) {
  if (!wave) return nullptr;
  return std::make_unique<ProductOnGrid>(wave_on_unknowns(*wave, H.scheme(), WaveExtent::taps));
}

/// Sets a vector to the wave times factor(i, j, k) within the model, and to zero in the layer. Each
/// thread has its own copy of `factor`. Collective.
template <class Scalar, class Exec, class Factor>
void fill_with_wave(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
                    const PlaneWave& wave, Scalar* vector, Factor factor) {
  const ProductOnGrid phases = wave_on_unknowns(wave, H.scheme(), WaveExtent::model);
  const Range along_z = H.scheme().layout(2).model();
  fill_rows(exec, H.slabs(), vector, [&, factor](Index i, Index j, Scalar* row) mutable {
    const FastComplex across = phases[0][i] * phases[1][j];
    for (Index k = along_z.begin; across != FastComplex() && k < along_z.end; ++k)
      row[k] = scalar_cast<Scalar>(factor(i, j, k) * across * phases[2][k]);
  });
}

/// Sets a vector to the unknowns that stand for the wave in the model. Collective.
template <class Scalar, class Exec>
void fill_with_incident(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
                        const PlaneWave& wave, Scalar* vector) {
  fill_with_wave(exec, H, wave, vector,
                 [factor = FieldFactor(H.medium(), H.scheme())](Index i, Index j, Index k) mutable {
                   return reciprocal(factor(i, j, k));
                 });
}

/// The source for an operator of cells: b = −(A − A₀) u, where A₀ is the matrix of the background.
template <class Scalar, class Exec>
void set_contrast_source(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H, PlaneWave wave,
                         double background_density, Scalar* b) {
  std::optional<CellStencil<Scalar, Exec>> contrast;
  H.comm().collectively([&] {
    contrast.emplace(exec, H.slabs(), H.scheme().axes(), H.scheme().weights(),
                     H.stencil()->transport);
  });
  CellMaterial material(H.medium(), H.scheme());
  contrast->assemble(
      exec, rows_of_cells<Scalar>(material, material.law(wave.background, background_density)));
  const auto incident = H.make_vector(exec);
  wave.amplitude = -wave.amplitude;
  fill_with_incident(exec, H, wave, incident.data());
  contrast->apply(exec, *contrast, incident.data(), b, 1);
  exec.fence();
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

/// The source for seven points: what the matrix leaves of the incident wave u. As an unknown that
/// is ψ u in the model and ψ₀ u in the background, where L ψ₀ u = D₀ ψ₀ u. So b = −A ψ u = (D − D₀)
/// ψ₀ u − A (ψ − ψ₀) u.
template <class Scalar, class Exec>
void set_defect_source(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
                       const PlaneWave& wave, double background_density, Scalar* b) {
  const Discretization& scheme = H.scheme();
  const auto incident = H.make_vector(exec);
  const FastComplex background = 1.0 / scheme.gain(wave.background) / std::sqrt(background_density);
  const auto in_background = [&](Index i, Index j, Index k) {
    return background * scheme.root_of_cell(i, j, k);
  };
  fill_with_wave(exec, H, wave, incident.data(),
                 [&, factor = FieldFactor(H.medium(), scheme)](Index i, Index j, Index k) mutable {
                   return reciprocal(factor(i, j, k)) - in_background(i, j, k);
                 });
  H.apply(exec, incident, Array<Scalar, Exec>(b, H.local_size()));
  fill_with_wave(exec, H, wave, incident.data(), in_background);
  const auto [stored, offset, sign] =
      static_cast<const RegularMatrix<Scalar, Exec>&>(*H.stencil()).stored_diagonal();
  for_entries<Scalar>(
      "lytikos::plane_wave", exec, {0, H.local_size()},
      BackgroundDefect<Scalar>{stored, from_host<Scalar>(offset - scheme.mass(wave.background)),
                               Real<Scalar>(sign), incident.data(), b});
  exec.fence();
}

}  // namespace lytikos
