// The matrix D of L D Lᵀ, whose blocks have order 1 or 2. Every rank has all of it on its host.
#pragma once

#include <vector>

#include <lytikos/dense/factor.hpp>

#include "dense/src/sum_over_ranks.hpp"

namespace lytikos {

/// Turns an entry into its mirror image across the diagonal.
struct Mirror {
  bool conjugates;

  template <class Scalar>
  KOKKOS_FORCEINLINE_FUNCTION Scalar operator()(const Scalar& x) const {
    return conjugates ? conjugate(x) : x;
  }
  Op op() const { return conjugates ? Op::adjoint : Op::transpose; }
};

/// A row or a column of D⁻¹, as a bounded part over a scale, so that nothing overflows.
template <class Scalar>
struct InverseLine {
  Scalar own, other;
  Divisor<Real<Scalar>> scale;
  /// The way to the other line of the block, or zero.
  int partner;

  KOKKOS_FORCEINLINE_FUNCTION Scalar operator()(const Scalar& here, const Scalar& there) const {
    const Scalar sum = partner == 0 ? own * here : own * here + other * there;
    return scale.has_reciprocal ? sum * scale.reciprocal : sum / scale.value;
  }
};

template <class Scalar>
struct BlockDiagonal {
  Mirror mirror;
  /// D(j, j), and D(j, j + 1), which is zero unless a block of order 2 starts at j.
  std::vector<Scalar> diagonal = {}, above = {};

  Index order() const { return static_cast<Index>(diagonal.size()); }
  int partner(Index j) const {
    return abs1(above[j]) != 0 ? 1 : j > 0 && abs1(above[j - 1]) != 0 ? -1 : 0;
  }
  /// D(j, j + partner(j)).
  Scalar beside(Index j) const { return partner(j) < 0 ? mirror(above[j - 1]) : above[j]; }

  /// A zero pivot gives the identity's row.
  InverseLine<Scalar> inverse_row(Index j) const {
    const int way = partner(j);
    const Real<Scalar> size = abs1(way == 0 ? diagonal[j] : beside(j));
    const Divisor<Real<Scalar>> scale(size == 0 ? 1 : size);
    if (way == 0) return {size == 0 ? Scalar(1) : Scalar(1) / (diagonal[j] / size), 0, scale, 0};
    const Scalar next = diagonal[j + way] / size, joint = beside(j) / size;
    const Scalar determinant = diagonal[j] / size * next - joint * mirror(joint);
    return {next / determinant, -joint / determinant, scale, way};
  }
  InverseLine<Scalar> inverse_column(Index j) const {
    InverseLine<Scalar> line = inverse_row(j);
    line.other = mirror(line.other);
    return line;
  }

  /// The eigenvalues of a Hermitian D. Those of a block of order 2 have opposite signs. For a
  /// complex symmetric D their moduli are about the singular values, and have the right product.
  std::vector<double> eigenvalues() const {
    std::vector<double> values(order());
    for (Index j = 0; j < order(); ++j) {
      if (partner(j) == 0) values[j] = std::copysign(modulus(diagonal[j]), real_part(diagonal[j]));
      if (partner(j) <= 0) continue;
      const double size = modulus(above[j]);
      const auto share = [size](Scalar x) { return scalar_cast<Double<Scalar>>(x) / size; };
      const auto first = share(diagonal[j]), second = share(diagonal[j + 1]);
      const double product = modulus(first * second - share(above[j]) * mirror(share(above[j])));
      const double mean = real_part(first + second) / 2;
      const double largest = mean + std::copysign(std::sqrt(mean * mean + product), mean);
      values[j] = size * largest;
      values[j + 1] = -size * (product / largest);
    }
    return values;
  }
};

/// Copies between the diagonal of a matrix, with the entries just above it, and two lists.
template <class Scalar>
struct AtBlockDiagonal {
  Tile<Scalar> a;
  BlockCyclic rows, columns;
  Scalar* lists;
  bool writes_matrix;

  KOKKOS_FUNCTION void operator()(Index up, Index j) const {
    const Index row = columns.global(j) - up;
    if (row < 0 || !rows.owns(row)) return;
    Scalar &entry = a(rows.local(row), j), &listed = lists[up * rows.size + row];
    if (writes_matrix) entry = listed;
    else listed = entry;
  }
};

template <class Scalar, class Exec>
void move_block_diagonal(const Exec& exec, const MatrixOn<Scalar, Exec>& a, Scalar* lists,
                         bool writes_matrix) {
  const Distribution& layout = a.distribution();
  for_each_entry(
      "lytikos::block_diagonal", exec, 2, a.tile().columns,
      AtBlockDiagonal<Scalar>{a.tile(), layout.rows(), layout.columns(), lists, writes_matrix});
}

/// Reads D from the packed factors of `kind`. Collective.
template <class Scalar, class Exec>
BlockDiagonal<Scalar> block_diagonal_of(const Exec& exec, Factorization kind,
                                        const MatrixOn<Scalar, Exec>& factors) {
  const Index n = factors.rows();
  const std::vector<Scalar> both = sum_over_ranks<Scalar>(
      exec, factors.grid().all(), 2 * n,
      [&](Scalar* lists) { move_block_diagonal(exec, factors, lists, /*writes_matrix=*/false); });
  return {{kind == Factorization::ldlh},
          {both.begin(), both.begin() + n},
          {both.begin() + n, both.end()}};
}

}  // namespace lytikos
