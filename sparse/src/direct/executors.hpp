// The work on a front is written once, for an executor: one thread of a host, one team of a device,
// or a whole execution space. Each call of an executor sees the results of those before it.
//
//   each(rows, columns, body)        body(i, j) for each entry
//   each_lower(rows, columns, body)  the same where i >= j
//   multiply(product)
//   invert(square, work, floors)     leaves `square`⁻¹ in the lower half of `work`
//
// `invert` pivots within the square, and raises the pivot of step k to floors(k) if it is smaller.
#pragma once

#include "core/internal/compat/any_caller.hpp"
#include "dense/internal/update.hpp"
#include "sparse/src/direct/small_product.hpp"

namespace lytikos {

template <class Scalar>
KOKKOS_INLINE_FUNCTION Tile<Scalar> part_of(const Tile<Scalar>& tile, Index top, Index left,
                                            Index rows, Index columns) {
  return {tile.data + top + left * tile.stride, rows, columns, tile.stride};
}

template <class Body>
struct WhereLower {
  Body body;
  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    if (i >= j) body(i, j);
  }
};

/// Puts a symmetric matrix, of which the lower triangle is given, above the identity.
template <class Scalar>
struct StackOnIdentity {
  Tile<Scalar> square, work;
  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    work(i, j) = i >= j ? square(i, j) : square(j, i);
    work(square.rows + i, j) = i == j ? 1 : 0;
  }
};

/// Gauss-Jordan elimination by columns, which turns the identity beneath a matrix into its inverse.
LYTIKOS_ANY_CALLER
template <class Executor, class Scalar, class Floors>
KOKKOS_FUNCTION void invert_by_columns(const Executor& executor, Tile<Scalar> square,
                                       Tile<Scalar> work, const Floors& floors) {
  const Index n = square.rows;
  executor.each(n, n, StackOnIdentity<Scalar>{square, work});
  for (Index k = 0; k < n; ++k) {
    Index best = k;
    for (Index j = k + 1; j < n; ++j) best = abs1(work(k, j)) > abs1(work(k, best)) ? j : best;
    const Real<Scalar> floor = floors(k);
    Scalar inverse = abs1(work(k, best)) < floor ? Scalar(floor) : work(k, best);
    if constexpr (is_complex<Scalar>) inverse = reciprocal(inverse);
    else inverse = 1 / inverse;
    // Row k is only read, so its entry in column `best` is the one that stood in column k.
    const Tile<Scalar> rest = part_of(work, k + 1, 0, 2 * n - k - 1, n);
    executor.each(rest.rows, 1, [=](Index i, Index) {
      const Scalar chosen = rest(i, best);
      rest(i, best) = rest(i, k);
      rest(i, k) = chosen * inverse;
    });
    executor.subtract_multiples(rest, k, [=](Index j) { return work(k, j == best ? k : j); });
  }
}

struct OneThread {
  template <class Body>
  void each(Index rows, Index columns, const Body body) const {
    for (Index j = 0; j < columns; ++j) {
      LYTIKOS_INDEPENDENT
      for (Index i = 0; i < rows; ++i) body(i, j);
    }
  }
  template <class Body>
  void each_lower(Index rows, Index columns, const Body body) const {
    for (Index j = 0; j < columns; ++j) {
      LYTIKOS_INDEPENDENT
      for (Index i = j; i < rows; ++i) body(i, j);
    }
  }
  /// Takes factor(j) times column k from each other column j.
  template <class Scalar, class Factors>
  void subtract_multiples(Tile<Scalar> tile, Index k, const Factors& factor) const {
    using Value = Simd<Scalar>;
    for (Index j = 0; j < tile.columns; ++j) {
      if (j == k) continue;
      const Scalar multiple = factor(j);
      Index i = 0;
      for (; i + simd_size<Scalar> <= tile.rows; i += simd_size<Scalar>)
        store(&tile(i, j), load<Value>(&tile(i, j)) - multiple * load<Value>(&tile(i, k)));
      for (; i < tile.rows; ++i) tile(i, j) -= multiple * tile(i, k);
    }
  }
  template <class Scalar>
  void multiply(const FrontProduct<Scalar>& product) const {
    multiply_on_one_thread(product);
  }
  template <class Scalar, class Floors>
  void invert(Tile<Scalar> square, Tile<Scalar> work, const Floors& floors) const {
    invert_by_columns(*this, square, work, floors);
  }
};

template <class Exec>
struct OneTeam {
  static constexpr int threads = 128;
  const Team<Exec>& team;

  template <class Body>
  KOKKOS_FUNCTION void each(Index rows, Index columns, const Body& body) const {
    const auto height = static_cast<int>(rows), count = static_cast<int>(rows * columns);
    for (int entry = team.team_rank(); entry < count; entry += team.team_size())
      body(entry % height, entry / height);
    team.team_barrier();
  }
  template <class Body>
  KOKKOS_FUNCTION void each_lower(Index rows, Index columns, const Body& body) const {
    each(rows, columns, WhereLower<Body>{body});
  }
  template <class Scalar, class Factors>
  KOKKOS_FUNCTION void subtract_multiples(Tile<Scalar> tile, Index k, const Factors& factor) const {
    each(tile.rows, tile.columns, [=](Index i, Index j) {
      if (j != k) tile(i, j) -= factor(j) * tile(i, k);
    });
  }
  template <class Scalar>
  KOKKOS_FUNCTION void multiply(const FrontProduct<Scalar>& product) const {
    each(product.c.rows, product.c.columns, product);
  }
  template <class Scalar, class Floors>
  KOKKOS_FUNCTION void invert(Tile<Scalar> square, Tile<Scalar> work, const Floors& floors) const {
    invert_by_columns(*this, square, work, floors);
  }
};

/// After an LU above the identity, raises the tiny pivots and swaps the identity's rows.
template <class Scalar, class Floors>
struct PrepareInversion {
  Tile<Scalar> work;
  const Index* swaps;
  Floors floors;

  KOKKOS_FUNCTION void operator()(Index j) const {
    if (abs1(work(j, j)) < floors(j)) work(j, j) = floors(j);
    Index row = j;
    for (Index k = 0; k < work.columns; ++k) row = row == k ? swaps[k] : row == swaps[k] ? k : row;
    work(work.columns + j, j) = 0;
    work(work.columns + row, j) = 1;
  }
};

/// It queues the dense layer's kernels.
template <class Scalar, class Exec>
struct WholeSpace {
  const Queue<Scalar, Exec>& queue;
  /// Room for the swaps of one panel.
  Index* swaps = nullptr;
  Shortcuts shortcuts = {};

  template <class Body>
  void each(Index rows, Index columns, const Body& body) const {
    for_each_entry("lytikos::front", queue.exec(), rows, columns, body);
  }
  template <class Body>
  void each_lower(Index rows, Index columns, const Body& body) const {
    each(rows, columns, WhereLower<Body>{body});
  }
  void multiply(const FrontProduct<Scalar>& product) const {
    const Op op = product.transposes_b ? Op::transpose : Op::plain;
    if (product.lower) {
      const BlockCyclic whole{product.c.rows, larger<Index>(product.c.rows, 1)};
      return update_lower<Scalar>(queue, {{product.a}, {product.b, op}, product.c, shortcuts},
                                  {whole, whole});
    }
    queue.gemm(Op::plain, op, product.subtracts ? -1 : 1, product.a, product.b,
               product.subtracts ? 1 : 0, product.c, shortcuts);
  }
  template <class Floors>
  void invert(Tile<Scalar> square, Tile<Scalar> work, const Floors& floors) const {
    const Index n = square.rows;
    const Tile<Scalar> factors = work.rows_in({0, n}), inverse = work.rows_in({n, 2 * n});
    each(n, n, StackOnIdentity<Scalar>{square, work});
    queue.getrf(factors, swaps, 0);
    for_each_index("lytikos::raise_pivots", queue.exec(), n,
                   PrepareInversion<Scalar, Floors>{work, swaps, floors});
    queue.trsm(Side::left, Triangle::unit_lower, Op::plain, factors, inverse);
    queue.trsm(Side::left, Triangle::upper, Op::plain, factors, inverse);
  }
};

}  // namespace lytikos
