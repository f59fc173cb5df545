// A Laplacian on 27 points, or 9 in 2D, made of the second differences T along the axes:
//
//   L = w_x T_x + w_y T_y + w_z T_z + w_xy T_x T_y + w_xz T_x T_z + w_yz T_y T_z + w_xyz T_x T_y
//   T_z
//
// A body names its field `x`, and finds x and L x at the site.
#pragma once

#include "sparse/src/grid/box.hpp"
#include "sparse/src/kernels/body.hpp"

namespace lytikos {

/// A product of second differences is numbered by the sum of its axes' bits.
enum AxisBit { x_bit = 1, y_bit = 2, z_bit = 4 };

template <class Scalar>
struct AxisTable {
  /// The lower, main and upper diagonal of T.
  const Scalar* diagonals[3];
  /// In these rows T is `coupling` times (−1, 2, −1).
  Range plain;
  Real<Scalar> coupling;
};

template <class Scalar>
struct CompactLattice : Box {
  AxisTable<Scalar> x, y, z;
  Real<Scalar> w[8];

  KOKKOS_FUNCTION Scalar main_diagonal(Index index) const {
    const Scalar a = x.diagonals[1][index / plane_size()], b = y.diagonals[1][index / nz % ny];
    return w[x_bit] * a + w[y_bit] * b + w[x_bit + y_bit] * a * b +
           z.diagonals[1][index % nz] * (w[z_bit] + w[x_bit + z_bit] * a + w[y_bit + z_bit] * b +
                                         w[x_bit + y_bit + z_bit] * a * b);
  }

  /// The way to neighbour `n` of node `i`, for n = 0, 1, 2. One beyond a wall is the node itself,
  /// and has no weight in the tables.
  KOKKOS_FORCEINLINE_FUNCTION static Index step(Index i, int n, Index count) {
    return Range{0, count}.contains(i + n - 1) ? n - 1 : 0;
  }
};

template <class Value>
struct CompactSite : Entry<Value> {
  Value here, laplacian;
};

/// y = (L − D) x.
template <class Scalar>
struct CompactProduct {
  static constexpr int sums = 0;
  Field<Scalar> x;
  const Scalar* D;
  Scalar* y;

  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Value*) const {
    at.set(y, at.laplacian - at(D) * at.here);
  }
};

/// The shape for devices. With L = B + T_x C, where B and C stay within a plane, a thread reads
/// nine nodes of each plane once. Between planes it holds the last C, and the terms of the next
/// site that it knows so far.
template <class Scalar, class Body>
KOKKOS_FORCEINLINE_FUNCTION void march_along_x(const CompactLattice<Scalar>& L, Range planes,
                                               Index j, Index k, const Body& body, Scalar* sums) {
  Scalar along_y[3], along_z[3];
  int to_row[3], to_node[3];
  for (int n = 0; n < 3; ++n) {
    along_y[n] = L.y.diagonals[n][j];
    along_z[n] = L.z.diagonals[n][k];
    to_row[n] = static_cast<int>(L.step(j, n, L.ny) * L.nz);
    to_node[n] = static_cast<int>(L.step(k, n, L.nz));
  }
  const Index in_plane = j * L.nz + k;
  Scalar v{}, C{}, known{};
  for (Index i = planes.begin - 2; i < planes.end; ++i) {
    const Scalar here = v, last_C = C;
    const Scalar* ahead = body.x.plane(i + 1, L.planes, L.plane_size()) + in_plane;
    Scalar Ty{}, Tz{}, Tyz{};
    for (int n = 0; n < 3; ++n) {
      const Scalar* row = n == 1 ? ahead : ahead + to_row[n];
      const Scalar middle = row[0];
      const Scalar difference =
          along_z[0] * row[to_node[0]] + along_z[1] * middle + along_z[2] * row[to_node[2]];
      Ty += along_y[n] * middle;
      Tyz += along_y[n] * difference;
      if (n == 1) v = middle, Tz = difference;
    }
    C = L.w[x_bit] * v + L.w[x_bit + y_bit] * Ty + L.w[x_bit + z_bit] * Tz +
        L.w[x_bit + y_bit + z_bit] * Tyz;
    const Scalar earlier_terms = known;
    known = L.w[y_bit] * Ty + L.w[z_bit] * Tz + L.w[y_bit + z_bit] * Tyz;
    if (planes.contains(i + 1))
      known += L.x.diagonals[0][i + 1] * last_C + L.x.diagonals[1][i + 1] * C;
    if (i < planes.begin) continue;
    const Scalar laplacian = earlier_terms + L.x.diagonals[2][i] * C;
    body(CompactSite<Scalar>{{i * L.plane_size() + in_plane}, here, laplacian}, sums);
  }
}

}  // namespace lytikos
