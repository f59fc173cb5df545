// Products of small matrices on one thread of a host. The BLAS would spend most of its time
// on packing them.
#pragma once

#include "sparse/src/direct/front_product.hpp"
#include "sparse/src/kernels/pack.hpp"

namespace lytikos {

/// A register of real or of complex numbers.
template <class Scalar>
using Lanes = std::conditional_t<has_lanes, Pack<Real<Scalar>>, Scalar>;
template <class Scalar>
constexpr Index lane_count = sizeof(Lanes<Scalar>) / sizeof(Scalar);

/// y −= factor x.
template <class Scalar>
void subtract_multiple(Scalar* y, const Scalar factor, const Scalar* x, Index count) {
  using Value = Lanes<Scalar>;
  Index i = 0;
  for (; i + lane_count<Scalar> <= count; i += lane_count<Scalar>)
    store(y + i, load<Value>(y + i) - factor * load<Value>(x + i));
  for (; i < count; ++i) y[i] -= factor * x[i];
}

namespace detail {

/// `Packs` registers of rows from `top` on, but for the first `done` rows, in `Columns` columns.
template <int Packs, int Columns, class Scalar>
void multiply_block(const FrontProduct<Scalar>& product, Index top, Index left, Index done = 0) {
  using Value = Lanes<Scalar>;
  constexpr Index lanes = lane_count<Scalar>, parts = is_complex<Scalar> ? 2 : 1;
  const Index depth = product.a.columns, a_step = product.a.stride;
  const Index down = product.transposes_b ? product.b.stride : 1;
  const Index across = product.transposes_b ? 1 : product.b.stride;
  const Scalar* a = &product.a(top, 0);
  const auto* b = reinterpret_cast<const Real<Scalar>*>(&product.right(0, left));
  Value by_part[parts][Columns][Packs] = {};
  for (Index k = 0; k < depth; ++k, a += a_step, b += parts * down) {
    for (int j = 0; j < Columns; ++j) {
      for (int p = 0; p < Packs; ++p) {
        const Value rows = load<Value>(a + p * lanes);
        for (int part = 0; part < parts; ++part)
          by_part[part][j][p] += b[parts * j * across + part] * rows;
      }
    }
  }
  const Tile<Scalar> c = product.c;
  const bool subtracts = product.subtracts;
  for (int j = 0; j < Columns; ++j) {
    for (int p = 0; p < Packs; ++p) {
      Scalar* const to = &c(top + p * lanes, left + j);
      Value sum = by_part[0][j][p];
      if constexpr (is_complex<Scalar>) sum += swapped(conjugate(by_part[1][j][p]));
      const Value result = subtracts ? load<Value>(to) - sum : sum;
      Scalar entries[lanes];
      store(Packs == 1 ? entries : to, result);
      for (Index i = done; Packs == 1 && i < lanes; ++i) to[i] = entries[i];
    }
  }
}

/// Takes the columns from `left` on, `Columns` at a time, and then the rest.
template <int Columns, class Scalar>
void multiply_columns(const FrontProduct<Scalar>& product, Index left) {
  constexpr Index lanes = lane_count<Scalar>;
  const Index rows = product.c.rows;
  for (; left + Columns <= product.c.columns; left += Columns) {
    Index top = product.lower ? left : 0;
    for (; top + 2 * lanes <= rows; top += 2 * lanes)
      multiply_block<2, Columns>(product, top, left);
    for (; top < rows; top += lanes) {
      const Index start = smaller(top, rows - lanes);
      multiply_block<1, Columns>(product, start, left, top - start);
    }
  }
  if constexpr (Columns > 1) multiply_columns<(Columns + 1) / 2>(product, left);
}

/// For one right-hand side, whose entries are contiguous.
template <class Scalar>
void multiply_one_row(const FrontProduct<Scalar>& product) {
  const Index depth = product.a.columns, length = product.c.columns;
  const Scalar* const x = product.a.data;
  if (product.transposes_b) {
    if (!product.subtracts) std::fill_n(product.c.data, length, Scalar());
    for (Index k = 0; k < depth; ++k)
      subtract_multiple(product.c.data, product.subtracts ? x[k] : -x[k], &product.b(0, k), length);
    return;
  }
  for (Index j = 0; j < length; ++j) {
    const Scalar* const column = &product.b(0, j);
    Lanes<Scalar> sums{};
    Index k = 0;
    for (; k + lane_count<Scalar> <= depth; k += lane_count<Scalar>) {
      const auto left = load<Lanes<Scalar>>(x + k), right = load<Lanes<Scalar>>(column + k);
      if constexpr (is_complex<Scalar>) sums += left * right;
      else sums += by_parts(left, right);
    }
    Scalar terms[lane_count<Scalar>], sum = 0;
    store(terms, sums);
    for (const Scalar& term : terms) sum += term;
    for (; k < depth; ++k) sum += x[k] * column[k];
    product.put(0, j, sum);
  }
}

}  // namespace detail

template <class Scalar>
void multiply_on_one_thread(const FrontProduct<Scalar>& product) {
  if (product.c.rows >= lane_count<Scalar>)
    return detail::multiply_columns < is_complex<Scalar> ? 3 : 6 > (product, 0);
  if (product.c.rows == 1 && product.c.stride == 1 && product.a.stride == 1)
    return detail::multiply_one_row(product);
  for (Index j = 0; j < product.c.columns; ++j) {
    for (Index i = 0; i < product.c.rows; ++i) product(i, j);
  }
}

}  // namespace lytikos
