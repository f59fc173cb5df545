// A medium's values at the unknowns. The layer continues the model's faces.
#pragma once

#include "sparse/src/helmholtz/discretization.hpp"
#include "sparse/src/helmholtz/planes.hpp"
#include "sparse/src/kernels/host_numbers.hpp"

namespace lytikos {

/// The model's node whose speed and density apply at a node of the grid.
inline Extents nearest_node(const Medium& medium, Index i, Index j, Index k) {
  return {medium.nearest_node(0, i), medium.nearest_node(1, j), medium.nearest_node(2, k)};
}

/// Sets a vector to offset + factor · mass, with the sponge. Collective.
template <class Scalar, class Exec>
void fill_mass(const Exec& exec, const Slabs& slabs, const Medium& medium,
               const Discretization& scheme, Scalar* vector, double offset = 0, double factor = 1) {
  fill_rows(exec, slabs, vector, [&](Index i, Index j, Scalar* row) {
    auto mass = remembering_last([&](std::complex<double> speed) { return scheme.mass(speed); });
    const Index model_i = medium.nearest_node(0, i), model_j = medium.nearest_node(1, j);
    const double across = scheme.sponge(0)[i] + scheme.sponge(1)[j];
    for (Index k = 0; k < slabs.grid()[2]; ++k) {
      const std::complex<double> damping(1, across + scheme.sponge(2)[k]);
      const auto speed = medium.speed(model_i, model_j, medium.nearest_node(2, k));
      row[k] = from_host<Scalar>(offset + factor * mass(speed) * damping);
    }
  });
}

/// Sets a vector to w = ρ^(−1/2). Collective.
template <class Scalar, class Exec>
void fill_lightness(const Exec& exec, const Slabs& slabs, const Medium& medium, Scalar* vector) {
  fill_rows(exec, slabs, vector, [&](Index i, Index j, Scalar* row) {
    for (Index k = 0; k < slabs.grid()[2]; ++k) {
      row[k] =
          Real<Scalar>(1 / std::sqrt(std::apply(medium.density, nearest_node(medium, i, j, k))));
    }
  });
}

}  // namespace lytikos
