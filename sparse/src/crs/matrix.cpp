#include <algorithm>

#include <lytikos/core/region.hpp>
#include <lytikos/core/scalar.hpp>
#include <lytikos/sparse/matrix.hpp>

#include "sparse/src/crs/equilibration.hpp"
#include "sparse/src/crs/row_block.hpp"
#include "sparse/src/kernels/vectors.hpp"

namespace lytikos {
namespace {

template <class Scalar>
using Entries = std::vector<MatrixEntry<Scalar>>;
using RowAndColumn = std::array<Index, 2>;

template <class Scalar>
RowAndColumn place_of(const MatrixEntry<Scalar>& entry) {
  return {entry.row, entry.column};
}

/// This rank's entries by row and then by column, with those at one place summed. Collective.
template <class Scalar>
Entries<Scalar> assembled(const Communicator& comm, const Shares& rows, Entries<Scalar> entries) {
  const auto own = deliver(comm, entries, [&](const MatrixEntry<Scalar>& entry) {
    return owner_among(rows, entry.row);
  });
  comm.collectively([&] {
    MatrixEntry<Scalar>*const first = own.items.data(), *const last = first + own.items.size();
    std::stable_sort(first, last,
                     [](const auto& a, const auto& b) { return place_of(a) < place_of(b); });
    entries.clear();
    for (const MatrixEntry<Scalar>* term = first; term != last; ++term) {
      if (entries.empty() || place_of(entries.back()) != place_of(*term)) entries.push_back(*term);
      else entries.back().value += term->value;
    }
  });
  return entries;
}

/// Compares this rank's rows of A and of Aᵀ.
template <class Scalar>
std::optional<RowAndColumn> first_difference(const Entries<Scalar>& a, const Entries<Scalar>& b,
                                             Range rows) {
  std::vector<double> largest(rows.size());
  for (const MatrixEntry<Scalar>& entry : a) {
    if (entry.row == entry.column) continue;  // a penalty there would hide any difference
    largest[entry.row - rows.begin] = larger(largest[entry.row - rows.begin], modulus(entry.value));
  }
  const RowAndColumn beyond{rows.end, 0};
  for (auto x = a.begin(), y = b.begin(); x != a.end() || y != b.end();) {
    const RowAndColumn in_a = x == a.end() ? beyond : place_of(*x);
    const RowAndColumn in_b = y == b.end() ? beyond : place_of(*y), place = std::min(in_a, in_b);
    const Scalar gap =
        (in_a == place ? x++->value : Scalar(0)) - (in_b == place ? y++->value : Scalar(0));
    if (modulus(gap) > 1000 * unit_roundoff<Scalar> * largest[place[0] - rows.begin]) return place;
  }
  return std::nullopt;
}

}  // namespace

template <class Scalar, class Exec>
SparseMatrix<Scalar, Exec>::SparseMatrix(const Exec& exec, const Communicator& comm,
                                         Index local_rows, Entries<Scalar> entries)
    : comm_(comm) {
  const Region region("lytikos::sparse_matrix");
  comm.collectively([&] {
    require(local_rows >= 0 && local_rows < INT32_MAX,
            "a rank cannot hold " + std::to_string(local_rows) + " rows");
  });
  const Shares rows(comm.all_gather(local_rows));
  order_ = rows.total();
  rows_ = rows.of(comm.rank());
  comm.collectively([&] {
    for (const MatrixEntry<Scalar>& entry : entries) {
      if (Range{0, order_}.contains(entry.row) && Range{0, order_}.contains(entry.column)) continue;
      throw InvalidArgument("the entry (" + std::to_string(entry.row) + ", " +
                            std::to_string(entry.column) + ") lies outside a matrix of order " +
                            std::to_string(order_));
    }
  });

  const MemoryNeed need = memory_for(comm.sum(1.0 * entries.size()) / comm.size() + local_rows);
  if (comm.max(need.host) > bytes_worth_asking_for) require_memory(comm, need);
  entries = assembled(comm, rows, std::move(entries));
  entry_count_ = static_cast<Index>(comm.sum(static_cast<double>(entries.size())));
  transposed_ = plain_ = std::make_shared<RowBlock<Scalar, Exec>>(exec, comm, rows, entries);

  Entries<Scalar> mirrored;
  comm.collectively([&] {
    std::vector<Scalar> diagonal(local_rows);
    mirrored.reserve(entries.size());
    for (const auto& [row, column, value] : entries) {
      if (row == column) diagonal[row - rows_.begin] = value;
      mirrored.push_back({column, row, value});
    }
    diagonal_ = copy_to<Scalar>("lytikos::diagonal", exec, diagonal.data(), local_rows);
  });
  mirrored = assembled(comm, rows, std::move(mirrored));
  RowAndColumn place{order_, 0};
  comm.collectively([&] { place = first_difference(entries, mirrored, rows_).value_or(place); });
  const std::vector<RowAndColumn> places = comm.all_gather(place);
  place = *std::min_element(places.begin(), places.end());
  scales_ = find_scales(exec, comm, rows, entries, mirrored, place[0] == order_);
  if (place[0] == order_) return;
  asymmetry_ = place;
  transposed_ = std::make_shared<RowBlock<Scalar, Exec>>(exec, comm, rows, mirrored);
}

template <class Scalar, class Exec>
auto SparseMatrix<Scalar, Exec>::make_vector(const Exec& exec) const -> Vector {
  Vector x;
  comm_.collectively([&] { x = allocate<Scalar, Exec>("lytikos::vector", local_size()); });
  Vectors<Scalar, Exec>::clear(exec, x);
  return x;
}

template <class Scalar, class Exec>
void SparseMatrix<Scalar, Exec>::apply(const Exec& exec, const ConstVector& x,
                                       const Vector& y) const {
  plain_->apply(exec, x, y);
}

template <class Scalar, class Exec>
void SparseMatrix<Scalar, Exec>::apply_transpose(const Exec& exec, const ConstVector& x,
                                                 const Vector& y) const {
  transposed_->apply(exec, x, y);
}

#define INSTANTIATE(Scalar, Exec) template class SparseMatrix<Scalar, Exec>;
LYTIKOS_FOR_EACH_DOUBLE_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
