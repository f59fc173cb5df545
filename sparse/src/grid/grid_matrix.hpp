#pragma once

#include "sparse/src/grid/compact_lattice.hpp"
#include "sparse/src/grid/dissection.hpp"

namespace lytikos {

/// The entries of a Laplacian on either stencil, as the multifrontal solver reads them.
struct GridLaplacian {
  using Unknown = GridNode;
  using Number = Kokkos::complex<double>;

  CompactLattice<Number> lattice;

  KOKKOS_FORCEINLINE_FUNCTION static bool touch(const GridNode& a, const GridNode& b) {
    const auto near = [](int from, int to) { return static_cast<unsigned>(from - to + 1) < 3; };
    return near(a.i, b.i) && near(a.j, b.j) && near(a.k, b.k);
  }

  /// For nodes that touch.
  KOKKOS_FUNCTION Number between(const GridNode& a, const GridNode& b) const {
    const Number x = lattice.x.diagonals[b.i - a.i + 1][a.i],
                 y = lattice.y.diagonals[b.j - a.j + 1][a.j],
                 z = lattice.z.diagonals[b.k - a.k + 1][a.k];
    // The identity stands in the place of each difference that a product lacks.
    const double same_i = a.i == b.i, same_j = a.j == b.j, same_k = a.k == b.k;
    const auto across = [&](const double* w) {
      return (w[0] * same_i + w[x_bit] * x) * same_j +
             (w[y_bit] * same_i + w[x_bit + y_bit] * x) * y;
    };
    return across(lattice.w) * same_k + across(lattice.w + z_bit) * z;
  }

  template <class Scalar>
  KOKKOS_FORCEINLINE_FUNCTION Scalar off_diagonal(const GridNode& a, const GridNode& b) const {
    return touch(a, b) ? scalar_cast<Scalar>(between(a, b)) : Scalar();
  }
  KOKKOS_FUNCTION double size_of_row(const GridNode& node) const {
    return abs1(between(node, node));
  }
};

}  // namespace lytikos
