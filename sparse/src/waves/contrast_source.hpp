// The source of the field that a model scatters from an incident one.
#pragma once

#include <lytikos/sparse/wavefield.hpp>

#include "sparse/src/grid/stencil_matrix.hpp"
#include "sparse/src/waves/coefficients.hpp"
#include "sparse/src/waves/field_factor.hpp"
#include "sparse/src/waves/incident.hpp"

namespace lytikos {

/// Sets a vector to the incident field times factor(i, j, k) within the model, and to zero in the
/// layer. Each thread has its own copy of `factor`. Collective.
template <class Scalar, class Exec, class Factor>
void fill_with_wave(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
                    const Incident& incident, Scalar* vector, Factor factor) {
  const Discretization& scheme = H.scheme();
  const IncidentOnGrid field(incident, scheme, WaveExtent::model);
  const Range x = scheme.layout(0).model(), y = scheme.layout(1).model(),
              z = scheme.layout(2).model();
  fill_rows(exec, H.slabs(), vector, [&, factor](Index i, Index j, Scalar* row) mutable {
    for (Index k = z.begin; x.contains(i) && y.contains(j) && k < z.end; ++k)
      row[k] = scalar_cast<Scalar>(factor(i, j, k) * field(i, j, k));
  });
}

/// Sets a vector to the unknowns that stand for `sign` times that field. Collective.
template <class Scalar, class Exec>
void fill_with_incident(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
                        const Incident& incident, Scalar* vector, double sign = 1) {
  FieldFactor factor(H.medium(), H.scheme());
  fill_with_wave(exec, H, incident, vector, [factor, sign](Index i, Index j, Index k) mutable {
    return sign * reciprocal(factor(i, j, k));
  });
}

/// The source for an operator of cells: b = −(A − A₀) u, where A₀ is the matrix of the background.
template <class Scalar, class Exec>
void set_contrast_source(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
                         const Incident& wave, double background_density, Scalar* b) {
  std::optional<CellStencil<Scalar, Exec>> contrast;
  H.comm().collectively([&] {
    contrast.emplace(exec, H.slabs(), H.scheme().axes(), H.scheme().weights(),
                     H.stencil()->transport);
  });
  CellMaterial material(H.medium(), H.scheme());
  contrast->assemble(
      exec, rows_of_cells<Scalar>(material, material.law(wave.background, background_density)));
  const auto incident = H.make_vector(exec);
  fill_with_incident(exec, H, wave, incident.data(), /*sign=*/-1);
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
                       const Incident& wave, double background_density, Scalar* b) {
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

/// Sets b so that the field is what the model scatters. The background has the density of the first
/// node. Collective.
template <class Scalar, class Exec>
void set_scattering_source(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
                           const Incident& wave, Scalar* b) {
  const Medium& medium = H.medium();
  const double density =
      densities_at(H.comm(), medium, medium.planes_read(H.slabs()), {medium.origin}).front();
  if (medium.has_cells()) set_contrast_source(exec, H, wave, density, b);
  else set_defect_source(exec, H, wave, density, b);
}

}  // namespace lytikos
