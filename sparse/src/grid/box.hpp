// A rank's part of a grid and of a vector on it, as kernels see them.
#pragma once

#include <array>

#include <lytikos/core/index.hpp>
#include <lytikos/core/tuning.hpp>

namespace lytikos {

struct Box {
  Index planes, ny, nz;
  StencilShape shape = {};

  KOKKOS_FUNCTION Index plane_size() const { return ny * nz; }
  KOKKOS_FUNCTION Range entries(Range some) const {
    return {some.begin * plane_size(), some.end * plane_size()};
  }
};

/// Some planes of a grid.
struct GridPart {
  std::array<Index, 3> grid;
  Range planes;

  Box box() const { return {planes.size(), grid[1], grid[2]}; }
  Index plane_size() const { return grid[1] * grid[2]; }
  Index size() const { return planes.size() * plane_size(); }
};

/// A vector with the planes that lie below and above it. At a wall those are zero.
template <class Scalar>
struct Field {
  const Scalar* data;
  const Scalar* below;
  const Scalar* above;

  /// For i from −1 to `planes`.
  KOKKOS_FORCEINLINE_FUNCTION const Scalar* plane(Index i, Index planes, Index size) const {
    return i < 0 ? below : i == planes ? above : data + i * size;
  }
};

}  // namespace lytikos
