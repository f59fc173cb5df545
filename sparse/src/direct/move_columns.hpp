// Bodies that move the entries of fronts and of their vectors.
#pragma once

#include <lytikos/core/scalar.hpp>
#include <lytikos/dense/tile.hpp>

namespace lytikos {

/// to(i, j) = from(i, j), where either may take its columns from a list.
template <class Scalar, bool Adds = false>
struct MoveColumns {
  Tile<Scalar> from, to;
  const int* from_columns = nullptr;
  const int* to_columns = nullptr;

  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    // By parts, which vectorizes.
    const auto* source =
        reinterpret_cast<const Real<Scalar>*>(&from(i, from_columns ? from_columns[j] : j));
    auto* target = reinterpret_cast<Real<Scalar>*>(&to(i, to_columns ? to_columns[j] : j));
    for (int part = 0; part < (is_complex<Scalar> ? 2 : 1); ++part)
      target[part] = Adds ? target[part] + source[part] : source[part];
  }
};

template <class Scalar>
struct ClearEntries {
  Tile<Scalar> tile;
  KOKKOS_FUNCTION void operator()(Index i, Index j) const { tile(i, j) = Scalar(); }
};

template <class Scalar>
struct ConjugateEntries {
  Tile<Scalar> tile;
  KOKKOS_FUNCTION void operator()(Index i, Index j) const { tile(i, j) = conjugate(tile(i, j)); }
};

}  // namespace lytikos
