#include "io/src/arrays/market_matrix.hpp"

#include <lytikos/dense/host_copy.hpp>
#include <lytikos/dense/redistribution.hpp>

namespace lytikos::io {
namespace {

template <class Scalar>
struct Zeros {
  KOKKOS_FUNCTION Scalar operator()(Index, Index) const { return Scalar(0); }
};

/// Calls visit(i, j, entry) for this rank's entries. Collective.
template <class Scalar, class Visit>
void for_each_own_entry(const DenseMatrix<Scalar>& matrix, const Visit& visit) {
  const Distribution& layout = matrix.distribution();
  store_strips<Scalar>(DefaultExecution(), matrix, [&](Range columns, Tile<Scalar> strip) {
    for (Index j = 0; j < strip.columns; ++j) {
      const Index column = layout.columns().global(columns.begin + j);
      for (Index i = 0; i < strip.rows; ++i) visit(layout.rows().global(i), column, strip(i, j));
    }
  });
}

/// The matrix holds A on and below the diagonal, and A − Aᴴ above it.
template <class Scalar>
void judge_gaps(const DenseMatrix<Scalar>& matrix, MirrorCheck& check) {
  std::vector<double> roots(matrix.rows());
  for_each_own_entry(matrix, [&](Index i, Index j, const Scalar& entry) {
    if (i == j) roots[i] = std::sqrt(nan_as_infinity(modulus(entry)));
  });
  matrix.grid().all().sum(roots.data(), matrix.rows());
  for_each_own_entry(matrix, [&](Index i, Index j, const Scalar& entry) {
    const double gap = i < j ? modulus(entry) : i == j ? modulus(entry - conjugate(entry)) : 0;
    check.judge(j, i, gap, roots[i] * roots[j]);
  });
}

}  // namespace

template <class Scalar>
void read_market_matrix(const MatrixFile& file, DenseMatrix<Scalar>& matrix, MirrorCheck* check) {
  const DefaultExecution exec;
  const bool compares = check != nullptr;
  matrix.fill(Zeros<Scalar>{});
  file.market->stream([&](const std::vector<MarketEntry>& batch) {
    Array<MatrixEntry<Scalar>, DefaultExecution> entries;
    matrix.grid().all().collectively([&] {
      std::vector<MatrixEntry<Scalar>> terms;
      for (const auto& [i, j, value] : batch) {
        const auto term = make_scalar<Scalar>(value.real(), value.imag());
        terms.push_back({i, j, term});
        // Cholesky reads the lower triangle alone, and is to report what is not finite in either.
        if (compares && (i > j || !is_finite(term))) terms.push_back({j, i, -conjugate(term)});
      }
      entries = copy_to<MatrixEntry<Scalar>>("lytikos::entries", exec, terms.data(), terms.size());
    });
    add_entries<Scalar>(exec, entries.data(), entries.size(), matrix);
  });
  if (compares) judge_gaps(matrix, *check);
}

#define INSTANTIATE(S) \
  template void read_market_matrix(const MatrixFile&, DenseMatrix<S>&, MirrorCheck*);
INSTANTIATE(float)
INSTANTIATE(double)
INSTANTIATE(Kokkos::complex<float>)
INSTANTIATE(Kokkos::complex<double>)
#undef INSTANTIATE

}  // namespace lytikos::io
