// The entries of a Tpetra matrix, for a SparseMatrix.
#pragma once

#include <cstring>

#include <Tpetra_CrsMatrix.hpp>

#include <lytikos/sparse/matrix.hpp>
#include <lytikos/trilinos/numbering.hpp>
#include <lytikos/trilinos/tpetra.hpp>

namespace lytikos::trilinos {

/// Calls `visit(local row, local column, value)` on the host, for each entry that this rank stores.
template <class... Types, class Visit>
void for_each_stored(const Tpetra::RowMatrix<Types...>& A, const Visit& visit) {
  using Matrix = Tpetra::RowMatrix<Types...>;
  const auto rows = static_cast<Index>(A.getRowMap()->getMyGlobalIndices().size());
  if (const auto* const compressed = dynamic_cast<const Tpetra::CrsMatrix<Types...>*>(&A)) {
    const auto local = compressed->getLocalMatrixHost();
    for (Index row = 0; row < rows; ++row) {
      for (auto at = local.graph.row_map(row); at < local.graph.row_map(row + 1); ++at)
        visit(row, local.graph.entries(at), local.values(at));
    }
    return;
  }
  std::size_t longest = 0;
  for (Index row = 0; row < rows; ++row) longest = larger(longest, A.getNumEntriesInLocalRow(row));
  typename Matrix::nonconst_local_inds_host_view_type columns("lytikos::row", longest);
  typename Matrix::nonconst_values_host_view_type values("lytikos::row", longest);
  for (Index row = 0; row < rows; ++row) {
    std::size_t count = 0;
    A.getLocalRowCopy(row, columns, values, count);
    for (std::size_t at = 0; at < count; ++at)
      visit(row, columns(at), typename TpetraTypes<Types...>::Scalar(values(at)));
  }
}

/// Returns a number that changes with the places or the values of this rank's entries.
template <class... Types>
std::uint64_t checksum_of(const Tpetra::RowMatrix<Types...>& A) {
  const auto mixed = [](std::uint64_t bits) {
    bits = (bits ^ bits >> 32) * 0xD6E8FEB86659FD93U;
    return (bits ^ bits >> 32) * 0x9E3779B97F4A7C15U;
  };
  const auto bits_of = [](double part) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &part, sizeof bits);
    return bits;
  };
  const auto rows = A.getRowMap()->getMyGlobalIndices(),
             columns = A.getColMap()->getMyGlobalIndices();
  std::uint64_t sum = 0;
  for_each_stored(A, [&](Index row, Index column, const auto& value) {
    const std::uint64_t place = mixed(mixed(rows(row) + 1) + columns(column));
    sum += mixed(mixed(place + bits_of(real_part(value))) + bits_of(imaginary_part(value)));
  });
  return sum;
}

/// Returns a copy of `A` in double precision, of which this rank holds `local_rows` rows. The rows
/// follow the ascending global indices of the range Map, and the columns those of the domain Map.
/// `comm` must have the ranks of `A`. The call is collective.
template <class... Types>
auto to_sparse_matrix(const Tpetra::RowMatrix<Types...>& A, const Communicator& comm,
                      Index local_rows) {
  using Scalar = Double<typename TpetraTypes<Types...>::Scalar>;
  using Exec = typename TpetraTypes<Types...>::Exec;
  const Numbering range(comm, *A.getRangeMap()), domain(comm, *A.getDomainMap());
  std::vector<MatrixEntry<Scalar>> entries;
  comm.collectively([&] {
    const std::vector<Index> rows = range.of(*A.getRowMap()), columns = domain.of(*A.getColMap());
    for_each_stored(A, [&](Index row, Index column, const auto& value) {
      entries.push_back({rows[row], columns[column], scalar_cast<Scalar>(value)});
    });
  });
  return SparseMatrix<Scalar, Exec>(Exec(), comm, local_rows, std::move(entries));
}

}  // namespace lytikos::trilinos
