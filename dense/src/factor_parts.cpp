#include <numeric>

#include <lytikos/dense/algebra.hpp>
#include <lytikos/dense/factor_parts.hpp>
#include <lytikos/dense/factor_traits.hpp>

#include "dense/src/ldlt/block_diagonal.hpp"
#include "dense/src/solve/block_substitution.hpp"

namespace lytikos {
namespace {

template <class Scalar>
struct ExtractTriangle {
  Tile<Scalar> from, to;
  BlockCyclic rows, columns;
  Triangle triangle;

  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    const Index below = rows.global(i) - columns.global(j);
    if (below == 0 && has_unit_diagonal(triangle)) to(i, j) = 1;
    else to(i, j) = (is_lower(triangle) ? below >= 0 : below <= 0) ? from(i, j) : Scalar();
  }
};

std::vector<double> reciprocals_of(std::vector<double> values) {
  for (double& value : values) value = 1 / value;
  return values;
}

}  // namespace

template <class Scalar, class Exec>
FactorParts<Scalar, Exec>::FactorParts(const ScaledFactor<Scalar, Exec>& scaled)
    : scaled_(scaled), order_(scaled.factor.matrix().rows()) {
  std::iota(order_.begin(), order_.end(), 0);
  Index row = 0;
  for (const Index pivot : scaled.factor.pivots()) {
    is_odd_ ^= pivot != row;
    std::swap(order_[row++], order_[pivot]);
  }
}

template <class Scalar, class Exec>
Triangle FactorParts<Scalar, Exec>::triangle_of(Part part) const {
  require(part == Part::lower || scaled_.factor.kind() == Factorization::lu,
          "only LU has an upper triangle of its own; transpose the lower one");
  return part == Part::lower ? traits_of(scaled_.factor.kind()).lower : Triangle::upper;
}

template <class Scalar, class Exec>
std::array<std::vector<double>, 2> FactorParts<Scalar, Exec>::divisors_of(Part part) const {
  std::vector<double> rows = scaled_.scales.rows;
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = scaled_.scales.rows[order_[i]];
  if (part == Part::upper) return {rows, scaled_.scales.columns};
  return {rows,
          has_unit_diagonal(triangle_of(part)) ? reciprocals_of(rows) : std::vector<double>()};
}

template <class Scalar, class Exec>
void FactorParts<Scalar, Exec>::copy(const Exec& exec, Part part, Matrix& to) const {
  const Matrix& packed = scaled_.factor.matrix();
  const Distribution& layout = packed.distribution();
  require(to.distribution() == layout, "the triangle must be distributed as the factor is");
  for_each_entry("lytikos::copy_triangle", exec, to.tile().rows, to.tile().columns,
                 ExtractTriangle<Scalar>{packed.tile(), to.tile(), layout.rows(), layout.columns(),
                                         triangle_of(part)});
  const auto [rows, columns] = divisors_of(part);
  rescale<Scalar>(exec, reciprocals_of(rows), to, reciprocals_of(columns));
}

template <class Scalar, class Exec>
void FactorParts<Scalar, Exec>::solve(const Exec& exec, Part part, Op op, Matrix& b) const {
  const Triangle triangle = triangle_of(part);
  const Matrix& packed = scaled_.factor.matrix();
  require(packed.distribution().has_rows_of(b.distribution()),
          "the rows of b must be distributed as those of the factor are");
  const auto divisors = divisors_of(part);
  rescale<Scalar>(exec, divisors[op != Op::plain], b);
  solve_with<Scalar>(exec, packed, {{triangle, op}}, b);
  rescale<Scalar>(exec, divisors[op == Op::plain], b);
}

template <class Scalar, class Exec>
std::array<std::vector<Scalar>, 2> FactorParts<Scalar, Exec>::block_diagonal(
    const Exec& exec) const {
  const Factorization kind = scaled_.factor.kind();
  require(traits_of(kind).has_block_diagonal(), "only L D Lᵀ has a block diagonal");
  BlockDiagonal<Scalar> D = block_diagonal_of<Scalar>(exec, kind, scaled_.factor.matrix());
  if (!D.above.empty()) D.above.pop_back();
  const std::vector<double> scales = divisors_of(Part::lower)[0];
  for (std::size_t i = 0; i < scales.size(); ++i) {
    D.diagonal[i] = D.diagonal[i] / Real<Scalar>(scales[i]) / Real<Scalar>(scales[i]);
    if (i > 0)
      D.above[i - 1] = D.above[i - 1] / Real<Scalar>(scales[i]) / Real<Scalar>(scales[i - 1]);
  }
  return {std::move(D.diagonal), std::move(D.above)};
}

template <class Scalar, class Exec>
Scalar FactorParts<Scalar, Exec>::determinant_sign(const Exec& exec) const {
  const Factorization kind = scaled_.factor.kind();
  const Matrix& packed = scaled_.factor.matrix();
  Double<Scalar> sign = is_odd_ && kind == Factorization::lu ? -1 : 1;
  const auto turn_by = [&](const Scalar& x) {
    sign *= scalar_cast<Double<Scalar>>(x) / double{modulus(x)};
    sign /= modulus(sign);
  };
  if (kind == Factorization::lu) {
    for (const Scalar& pivot : diagonal<Scalar>(exec, packed)) turn_by(pivot);
  } else if (kind != Factorization::cholesky) {
    const BlockDiagonal<Scalar> D = block_diagonal_of<Scalar>(exec, kind, packed);
    for (Index j = 0; j < D.order(); ++j) {
      if (D.partner(j) == 0) turn_by(D.diagonal[j]);
      if (D.partner(j) <= 0) continue;
      const Real<Scalar> size = abs1(D.above[j]);
      const Scalar joint = D.above[j] / size;
      turn_by(D.diagonal[j] / size * (D.diagonal[j + 1] / size) - joint * D.mirror(joint));
    }
  }
  return scalar_cast<Scalar>(sign);
}

#define INSTANTIATE(S, Exec) template class FactorParts<S, Exec>;
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
