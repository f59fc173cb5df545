// Products of small matrices on one thread of a host. The BLAS would spend most of its time
// on packing them.
#pragma once

#include <lytikos/dense/tile.hpp>

#include "sparse/src/kernels/pack.hpp"

namespace lytikos {

enum class ProductForm {
  assign,               ///< c = a b
  subtract,             ///< c −= a b
  subtract_transposed,  ///< c −= a bᵀ
  subtract_lower        ///< c −= a bᵀ in the lower triangle of c; the rest may be spoilt
};

template <class Scalar>
struct FrontProduct {
  KOKKOS_FUNCTION FrontProduct(ProductForm form, Tile<Scalar> to, Tile<Scalar> left,
                               Tile<Scalar> other)
      : c(to),
        a(left),
        b(other),
        transposes_b(form >= ProductForm::subtract_transposed),
        subtracts(form != ProductForm::assign),
        lower(form == ProductForm::subtract_lower) {}

  Tile<Scalar> c, a, b;
  bool transposes_b, subtracts, lower;

  KOKKOS_FORCEINLINE_FUNCTION const Scalar& right(Index k, Index j) const {
    return transposes_b ? b(j, k) : b(k, j);
  }

  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    if (lower && i < j) return;
    Scalar sum = 0;
    for (Index k = 0; k < a.columns; ++k) sum += a(i, k) * right(k, j);
    c(i, j) = subtracts ? c(i, j) - sum : sum;
  }
};

namespace detail {

/// `Packs` registers of rows from `top` on, but for the first `done` rows, in `Columns` columns.
template <int Packs, int Columns, class Scalar>
void multiply_block(const FrontProduct<Scalar>& product, Index top, Index left, Index done = 0) {
  using Value = Simd<Scalar>;
  constexpr Index lanes = simd_size<Scalar>;
  const Index depth = product.a.columns, a_step = product.a.stride;
  const Index down = product.transposes_b ? product.b.stride : 1;
  const Index across = product.transposes_b ? 1 : product.b.stride;
  const Scalar* a = &product.a(top, 0);
  const auto* b = reinterpret_cast<const Real<Scalar>*>(&product.right(0, left));
  Value by_real[Columns][Packs] = {}, by_imaginary[Columns][Packs] = {};
  for (Index k = 0; k < depth; ++k, a += a_step, b += 2 * down) {
    for (int j = 0; j < Columns; ++j) {
      for (int p = 0; p < Packs; ++p) {
        const Value rows = load<Value>(a + p * lanes);
        by_real[j][p] += b[2 * j * across] * rows;
        by_imaginary[j][p] += b[2 * j * across + 1] * rows;
      }
    }
  }
  const Tile<Scalar> c = product.c;
  const bool subtracts = product.subtracts;
  for (int j = 0; j < Columns; ++j) {
    for (int p = 0; p < Packs; ++p) {
      Scalar* const to = &c(top + p * lanes, left + j);
      const Value sum = by_real[j][p] + swapped(conjugate(by_imaginary[j][p]));
      const Value result = subtracts ? load<Value>(to) - sum : sum;
      Scalar entries[lanes];
      store(Packs == 1 ? entries : to, result);
      for (Index i = done; Packs == 1 && i < lanes; ++i) to[i] = entries[i];
    }
  }
}

template <int Columns, class Scalar>
void multiply_columns(const FrontProduct<Scalar>& product, Index left) {
  constexpr Index lanes = simd_size<Scalar>;
  const Index rows = product.c.rows;
  Index top = product.lower ? left : 0;
  for (; top + 2 * lanes <= rows; top += 2 * lanes) multiply_block<2, Columns>(product, top, left);
  for (; top < rows; top += lanes) {
    const Index start = smaller(top, rows - lanes);
    multiply_block<1, Columns>(product, start, left, top - start);
  }
}

}  // namespace detail

template <class Scalar>
void multiply_on_one_thread(const FrontProduct<Scalar>& product) {
  const Index columns = product.c.columns;
  Index left = 0;
  if constexpr (is_complex<Scalar>) {
    if (product.c.rows >= simd_size<Scalar>) {
      for (; left + 3 <= columns; left += 3) detail::multiply_columns<3>(product, left);
      if (columns - left == 2) detail::multiply_columns<2>(product, left);
      if (columns - left == 1) detail::multiply_columns<1>(product, left);
      return;
    }
  }
  for (; left < columns; ++left) {
    for (Index i = 0; i < product.c.rows; ++i) product(i, left);
  }
}

}  // namespace lytikos
