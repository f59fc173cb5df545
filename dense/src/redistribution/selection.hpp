// The kernel that packs, unpacks, transposes and adds the entries that change their layout.
#pragma once

#include <lytikos/core/launch.hpp>
#include <lytikos/core/scalar.hpp>
#include <lytikos/dense/tile.hpp>

namespace lytikos {

/// Some rows and columns of a tile, or of its transpose.
template <class Scalar>
struct Selection {
  Scalar* data;
  Index down, across;
  /// Lists where kernels run, or null for 0, 1, 2 and so on. The tile starts at (top, left) of
  /// them.
  const Index *rows = nullptr, *columns = nullptr;
  Index top = 0, left = 0;

  static Selection all_of(Tile<Scalar> tile, bool transposed = false) {
    return {tile.data, transposed ? tile.stride : 1, transposed ? 1 : tile.stride};
  }
  KOKKOS_INLINE_FUNCTION Scalar* column(Index j) const {
    return data + (columns ? columns[j] - left : j) * across;
  }
  KOKKOS_INLINE_FUNCTION Scalar& operator()(Index i, Index j) const {
    return column(j)[(rows ? rows[i] - top : i) * down];
  }
};

/// y = alpha x + beta y, or the same with the conjugate of x. A zero ignores what it multiplies.
template <class Scalar>
struct Blend {
  Scalar alpha = 1;
  Scalar beta = 0;
  bool conjugates = false;

  bool is_copy() const {
    return alpha == Scalar(1) && beta == Scalar(0) && !(conjugates && is_complex<Scalar>);
  }
  KOKKOS_INLINE_FUNCTION void operator()(Scalar x, Scalar& y) const {
    if (conjugates) x = conjugate(x);
    if (alpha == Scalar(0)) x = 0;
    else if (alpha != Scalar(1)) x *= alpha;  // which would turn a complex infinity into NaN
    y = beta == Scalar(0) ? x : x + beta * y;
  }
};

/// Queues blend(from(i, j), to(i, j)) for the first rows x columns entries of both. `from`
/// is not transposed.
template <class Scalar, class Exec>
void blend_selected(const Exec& exec, Index rows, Index columns, Selection<Scalar> from,
                    Selection<Scalar> to, Blend<Scalar> blend = {}) {
  if (to.down != 1) {
    // Eight rows at a time, so that both reads and writes use whole cache lines.
    for_each_entry(
        "lytikos::transpose", exec, columns, divide_up(rows, 8),
        KOKKOS_LAMBDA(Index j, Index band) {
          const Index end = smaller(8 * band + 8, rows);
          for (Index i = 8 * band; i < end; ++i) blend(from(i, j), to(i, j));
        });
  } else if (blend.is_copy() && from.rows == nullptr && to.rows == nullptr) {
    for_each_entry(
        "lytikos::select_columns", exec, rows, columns,
        KOKKOS_LAMBDA(Index i, Index j) { to.column(j)[i] = from.column(j)[i]; });
  } else if (blend.is_copy()) {
    for_each_entry(
        "lytikos::select", exec, rows, columns,
        KOKKOS_LAMBDA(Index i, Index j) { to(i, j) = from(i, j); });
  } else {
    for_each_entry(
        "lytikos::blend", exec, rows, columns,
        KOKKOS_LAMBDA(Index i, Index j) { blend(from(i, j), to(i, j)); });
  }
}

}  // namespace lytikos
