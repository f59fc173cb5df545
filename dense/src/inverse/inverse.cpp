// P A = left right gives A⁻¹ = right⁻¹ left⁻¹ P: an upper triangle times a lower one. Term k of
// that product reaches only the leading k blocks each way, so it can be added where they were.
#include "dense/src/inverse/inverse.hpp"

#include <numeric>

#include "dense/src/products/summa.hpp"
#include "dense/src/sum_over_ranks.hpp"

namespace lytikos {
namespace {

/// Column j of B P is column order[j] of B.
std::vector<Index> column_order(Index n, const std::vector<Index>& pivots) {
  std::vector<Index> order(n);
  std::iota(order.begin(), order.end(), 0);
  for (Index j = pivots.empty() ? -1 : n - 1; j >= 0; --j) std::swap(order[j], order[pivots[j]]);
  return order;
}

/// Inverts both triangles, and sets up their product.
template <class Scalar, class Exec>
class InverseProduct : public Summa<Scalar, Exec> {
 public:
  InverseProduct(const Exec& exec, const TrianglePair& triangles, const MatrixOn<Scalar, Exec>& a,
                 const GemmOptions& options)
      : Summa<Scalar, Exec>(exec, {a, triangles.right.op, triangles.right.triangle},
                            {a, triangles.left.op, triangles.left.triangle}, a, options) {
    invert_triangle<Scalar>(exec, a, triangles.left.triangle, options);
    if (!triangles.is_hermitian())
      invert_triangle<Scalar>(exec, a, triangles.right.triangle, options);
  }
};

/// An entry of a product, by its global row and by its local row and column.
struct WantedEntry {
  Index global, row, column;
};

/// Adds a term's share to each wanted entry that it reaches.
template <class Scalar>
struct AddToWanted {
  const WantedEntry* wanted;
  Range rows, columns;
  Selection<Scalar> left, right;
  bool conjugates_left;
  Index width;
  Scalar* sums;

  KOKKOS_FUNCTION void operator()(Index number) const {
    const WantedEntry entry = wanted[number];
    if (!rows.contains(entry.row) || !columns.contains(entry.column)) return;
    Scalar sum = 0;
    for (Index k = 0; k < width; ++k) {
      const Scalar factor = left(entry.row - rows.begin, k);
      sum +=
          (conjugates_left ? conjugate(factor) : factor) * right(k, entry.column - columns.begin);
    }
    sums[entry.global] += sum;
  }
};

}  // namespace

template <class Scalar, class Exec>
void invert_factors(const Exec& exec, const TrianglePair& triangles,
                    const MatrixOn<Scalar, Exec>& a, const std::vector<Index>& pivots,
                    const GemmOptions& options) {
  const Region region("lytikos::inverse");
  const Layout layout = Layout::of(a.distribution());
  const Tile<Scalar> tile = a.tile();
  InverseProduct<Scalar, Exec> product(exec, triangles, a, options);
  product.for_each_term([&](const auto& term) {
    const Range rows = layout.rows.local(term.inner), columns = layout.columns.local(term.inner);
    if (triangles.is_hermitian()) {
      set_to_zero(exec, tile.at(rows, {0, columns.begin}));
      scale_lower(exec, 0, tile.at(rows, columns),
                  {layout.rows, layout.columns, rows.begin, columns.begin});
    } else {
      set_to_zero(exec, tile.at(rows, term.columns));
      set_to_zero(exec, tile.at({0, rows.begin}, columns));
    }
    product.add(term, 1, triangles.structure);
  });
  if (triangles.is_hermitian()) make_diagonal_real(exec, tile, {layout.rows, layout.columns});
  if (!triangles.is_hermitian()) {
    Layout permuted = layout;
    permuted.column_order = column_order(a.rows(), pivots);
    move_boxes(exec, a.grid().all(), permuted, tile, Op::plain, layout, tile,
               boxes_for(layout, layout, true));
  }
  exec.fence();
}

template <class Scalar, class Exec>
std::vector<Scalar> diagonal_of_inverse(const Exec& exec, const TrianglePair& triangles,
                                        const MatrixOn<Scalar, Exec>& a,
                                        const std::vector<Index>& pivots,
                                        const GemmOptions& options) {
  const Region region("lytikos::inverse");
  const BlockCyclic &rows = a.distribution().rows(), &columns = a.distribution().columns();
  Array<WantedEntry, Exec> wanted;
  a.grid().all().collectively([&] {
    const std::vector<Index> order = column_order(a.rows(), pivots);
    std::vector<WantedEntry> own;
    for (Index i = 0; i < a.rows(); ++i) {
      if (rows.owns(i) && columns.owns(order[i]))
        own.push_back({i, rows.local(i), columns.local(order[i])});
    }
    wanted = copy_to("lytikos::wanted", exec, own.data(), static_cast<Index>(own.size()));
  });
  InverseProduct<Scalar, Exec> product(exec, triangles, a, options);
  const auto add_terms = [&](Scalar* sums) {
    product.for_each_term([&](const auto& term) {
      const Multiplicand<Scalar>&left = term.update.left, &right = term.update.right;
      for_each_index("lytikos::inverse_diagonal", exec, static_cast<Index>(wanted.size()),
                     AddToWanted<Scalar>{wanted.data(), term.rows, term.columns,
                                         Selection<Scalar>::all_of(left.tile, left.op != Op::plain),
                                         Selection<Scalar>::all_of(right.tile),
                                         left.op == Op::adjoint, term.inner.size(), sums});
    });
  };
  std::vector<Scalar> diagonal = sum_over_ranks<Scalar>(exec, a.grid().all(), a.rows(), add_terms);
  for (Scalar& entry : diagonal)
    entry = triangles.is_hermitian() ? Scalar(real_part(entry)) : entry;
  return diagonal;
}

#define INSTANTIATE(S, Exec)                                                                  \
  template void invert_factors<S>(const Exec&, const TrianglePair&, const MatrixOn<S, Exec>&, \
                                  const std::vector<Index>&, const GemmOptions&);             \
  template std::vector<S> diagonal_of_inverse<S>(const Exec&, const TrianglePair&,            \
                                                 const MatrixOn<S, Exec>&,                    \
                                                 const std::vector<Index>&, const GemmOptions&);
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
