#pragma once

#include "sparse/src/kernels/pack.hpp"
#include "sparse/src/waves/discretization.hpp"

namespace lytikos {

/// The field over the unknown, φ, at nodes of the grid. One is for one thread.
class FieldFactor {
 public:
  FieldFactor(const Medium& medium, const Discretization& scheme)
      : medium_(medium), scheme_(scheme) {}

  FastComplex operator()(Index i, Index j, Index k) {
    const FastComplex inverse = reciprocal(scheme_.root_of_cell(i, j, k));
    return medium_.has_cells() ? root_of_density_ * inverse : of_material(i, j, k) * inverse;
  }

 private:
  FastComplex of_material(Index i, Index j, Index k) {
    const Extents node = scheme_.node_of(i, j, k);
    const HostComplex speed = std::apply(medium_.speed, node);
    if (speed != speed_) gain_ = scheme_.gain(speed_ = speed);
    return medium_.density ? gain_ * std::sqrt(std::apply(medium_.density, node)) : gain_;
  }

  const Medium& medium_;
  const Discretization& scheme_;
  double root_of_density_ = std::sqrt(scheme_.density());
  HostComplex speed_, gain_;
};

}  // namespace lytikos
