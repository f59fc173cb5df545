#pragma once

#include <lytikos/core/scalar.hpp>
#include <lytikos/dense/tile.hpp>

namespace lytikos {

enum class ProductForm {
  assign,               ///< c = a b
  subtract,             ///< c −= a b
  assign_transposed,    ///< c = a bᵀ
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
        transposes_b(form >= ProductForm::assign_transposed),
        subtracts(form != ProductForm::assign && form != ProductForm::assign_transposed),
        lower(form == ProductForm::subtract_lower) {}

  Tile<Scalar> c, a, b;
  bool transposes_b, subtracts, lower;

  KOKKOS_FORCEINLINE_FUNCTION const Scalar& right(Index k, Index j) const {
    return transposes_b ? b(j, k) : b(k, j);
  }
  KOKKOS_FORCEINLINE_FUNCTION void put(Index i, Index j, const Scalar& sum) const {
    c(i, j) = subtracts ? c(i, j) - sum : sum;
  }

  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    if (lower && i < j) return;
    Scalar sum = 0;
    for (Index k = 0; k < a.columns; ++k) sum += a(i, k) * right(k, j);
    put(i, j, sum);
  }
};

}  // namespace lytikos
