// Awkward Maps, and whole matrices to and from Tpetra.
#pragma once

#include <Teuchos_DefaultMpiComm.hpp>
#include <Tpetra_CrsMatrix.hpp>

#include <lytikos/trilinos/tpetra.hpp>

#include "tests/dense/fixture.hpp"

namespace lytikos::test {

#ifdef HAVE_TPETRA_INST_COMPLEX_DOUBLE
using TpetraScalars = testing::Types<double, std::complex<double>>;
#else
using TpetraScalars = testing::Types<double>;
#endif

using TpetraMap = Tpetra::Map<>;
using MapPointer = Teuchos::RCP<const TpetraMap>;

inline Teuchos::RCP<const Teuchos::Comm<int>> teuchos_comm(const Communicator& comm) {
  return Teuchos::rcp(new Teuchos::MpiComm<int>(comm.native()));
}

/// Row i has the global index 5 + step i. The rows are dealt irregularly and held in falling
/// order, and the last of several ranks has none.
inline MapPointer awkward_map(const Communicator& comm, int n, int step, int seed = 0) {
  std::vector<TpetraMap::global_ordinal_type> own;
  for (int i = n - 1; i >= 0; --i) {
    if ((i * i / 3 + seed) % larger(comm.size() - 1, 1) == comm.rank()) own.push_back(5 + step * i);
  }
  return Teuchos::rcp(new TpetraMap(n, own.data(), own.size(), 0, teuchos_comm(comm)));
}

/// The row of a local index, in such a Map or in a contiguous one.
inline Index row_in(const TpetraMap& map, std::size_t local) {
  const Index first = map.getMinAllGlobalIndex(), n = map.getGlobalNumElements();
  const Index step = n > 1 ? (map.getMaxAllGlobalIndex() - first) / (n - 1) : 1;
  return (map.getGlobalElement(local) - first) / step;
}

template <class Number>
constexpr bool is_std_complex = std::is_same_v<Number, Complex>;

template <class Number>
Number number_of(Complex x) {
  if constexpr (is_std_complex<Number>) return x;
  else return x.real();
}

template <class Number>
Tpetra::MultiVector<Number> vectors_of(const MapPointer& map, const Whole& whole) {
  Tpetra::MultiVector<Number> x(map, whole.columns);
  const auto view = x.getLocalViewHost(Tpetra::Access::ReadWrite);
  for (Index j = 0; j < whole.columns; ++j) {
    for (std::size_t k = 0; k < view.extent(0); ++k) {
      view(k, j) = number_of<Number>(whole(row_in(*map, k), j));
    }
  }
  return x;
}

/// On every rank.
template <class MultiVector>
Whole gathered(const Communicator& comm, const MultiVector& x) {
  Whole whole(x.getGlobalLength(), x.getNumVectors());
  for (Index j = 0; j < whole.columns; ++j) {
    const auto column = x.getData(j);
    for (std::size_t k = 0; k < x.getLocalLength(); ++k)
      whole(row_in(*x.getMap(), k), j) = column[k];
  }
  comm.sum(reinterpret_cast<double*>(whole.entries.data()), 2 * whole.rows * whole.columns);
  return whole;
}

/// It stores the entries that are not zero. `domain` has the global indices 5 + step j.
template <class Number>
Teuchos::RCP<Tpetra::CrsMatrix<Number>> crs_of(const MapPointer& range, const MapPointer& domain,
                                               int step, const Whole& a) {
  const auto A = Teuchos::rcp(new Tpetra::CrsMatrix<Number>(range, a.columns));
  for (std::size_t k = 0; k < range->getMyGlobalIndices().size(); ++k) {
    for (int j = 0; j < a.columns; ++j) {
      const TpetraMap::global_ordinal_type column = 5 + step * j;
      const auto value = number_of<Number>(a(row_in(*range, k), j));
      if (value != Number(0)) A->insertGlobalValues(range->getGlobalElement(k), 1, &value, &column);
    }
  }
  A->fillComplete(domain, range);
  return A;
}

inline Teuchos::ETransp mode_of(Op op) {
  return op == Op::plain       ? Teuchos::NO_TRANS
         : op == Op::transpose ? Teuchos::TRANS
                               : Teuchos::CONJ_TRANS;
}

}  // namespace lytikos::test
