#include "io/src/arrays/market_matrix.hpp"

#include <lytikos/dense/redistribution.hpp>

namespace lytikos::io {
namespace {

template <class Scalar>
struct Zeros {
  KOKKOS_FUNCTION Scalar operator()(Index, Index) const { return Scalar(0); }
};

}  // namespace

template <class Scalar>
void read_market_matrix(const MatrixFile& file, DenseMatrix<Scalar>& matrix) {
  const DefaultExecution exec;
  matrix.fill(Zeros<Scalar>{});
  file.market->stream([&](const std::vector<MarketEntry>& batch) {
    Array<MatrixEntry<Scalar>, DefaultExecution> entries;
    matrix.grid().all().collectively([&] {
      std::vector<MatrixEntry<Scalar>> terms;
      terms.reserve(batch.size());
      for (const auto& [i, j, value] : batch)
        terms.push_back({i, j, make_scalar<Scalar>(value.real(), value.imag())});
      entries = copy_to<MatrixEntry<Scalar>>("lytikos::entries", exec, terms.data(), terms.size());
    });
    add_entries<Scalar>(exec, entries.data(), entries.size(), matrix);
  });
}

#define INSTANTIATE(S) template void read_market_matrix(const MatrixFile&, DenseMatrix<S>&);
INSTANTIATE(float)
INSTANTIATE(double)
INSTANTIATE(Kokkos::complex<float>)
INSTANTIATE(Kokkos::complex<double>)
#undef INSTANTIATE

}  // namespace lytikos::io
