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

/// The field over the unknown, g √(ρ / V), at nodes of the grid. One is for one thread.
class FieldFactor {
 public:
  FieldFactor(const Medium& medium, const Discretization& scheme)
      : medium_(medium), scheme_(scheme) {}

  HostComplex operator()(Index i, Index j, Index k) {
    const Extents node = nearest_node(medium_, i, j, k);
    const HostComplex speed = std::apply(medium_.speed, node);
    if (speed != speed_) gain_ = scheme_.gain(speed_ = speed);
    const HostComplex root = scheme_.root_of_cell(i, j, k);
    const HostComplex factor = root == 1.0 ? gain_ : gain_ / root;
    return medium_.density ? factor * std::sqrt(std::apply(medium_.density, node)) : factor;
  }

 private:
  const Medium& medium_;
  const Discretization& scheme_;
  HostComplex speed_, gain_;
};

/// Sets a vector to offset + of_speed(c), where the sponge damps the second term if `damped`.
/// Collective.
template <class Scalar, class Exec, class Function>
void fill_by_speed(const Exec& exec, const Slabs& slabs, const Medium& medium,
                   const Discretization& scheme, Scalar* vector, const Function& of_speed,
                   bool damped, double offset = 0) {
  fill_rows(exec, slabs, vector, [&](Index i, Index j, Scalar* row) {
    auto value = remembering_last(of_speed);
    const Index model_i = medium.nearest_node(0, i), model_j = medium.nearest_node(1, j);
    const double across = scheme.sponge(0)[i] + scheme.sponge(1)[j];
    for (Index k = 0; k < slabs.grid()[2]; ++k) {
      const std::complex<double> damping(1, damped ? across + scheme.sponge(2)[k] : 0);
      const auto speed = medium.speed(model_i, model_j, medium.nearest_node(2, k));
      row[k] = from_host<Scalar>(offset + value(speed) * damping);
    }
  });
}

/// Sets a vector to offset + factor · mass, with the sponge. Collective.
template <class Scalar, class Exec>
void fill_mass(const Exec& exec, const Slabs& slabs, const Medium& medium,
               const Discretization& scheme, Scalar* vector, double offset = 0, double factor = 1) {
  const auto mass = [&](std::complex<double> speed) { return factor * scheme.mass(speed); };
  fill_by_speed(exec, slabs, medium, scheme, vector, mass, true, offset);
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
