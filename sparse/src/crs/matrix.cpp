#include <algorithm>
#include <functional>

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
  const Range mine = rows.of(comm.rank());
  const auto is_foreign = [&](const MatrixEntry<Scalar>& entry) {
    return !mine.contains(entry.row);
  };
  if (comm.any(std::any_of(entries.begin(), entries.end(), is_foreign))) {
    const auto foreign =
        std::stable_partition(entries.begin(), entries.end(), std::not_fn(is_foreign));
    Entries<Scalar> leaving;
    comm.collectively([&] { leaving.assign(foreign, entries.end()); });
    entries.erase(foreign, entries.end());
    const auto arrived = deliver(comm, leaving, [&](const MatrixEntry<Scalar>& entry) {
      return owner_among(rows, entry.row);
    });
    // In the order of the ranks, which is the order in which terms at one place are summed.
    const auto* const items = arrived.items.data();
    const Index before = arrived.shares.of(comm.rank()).begin, all = arrived.shares.total();
    comm.collectively([&] {
      entries.reserve(entries.size() + all);
      entries.insert(entries.begin(), items, items + before);
      entries.insert(entries.end(), items + before, items + all);
    });
  }
  comm.collectively([&] {
    std::vector<Index> ends(mine.size() + 1);
    for (const MatrixEntry<Scalar>& term : entries) ++ends[term.row - mine.begin + 1];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    for (const MatrixEntry<Scalar>& term : std::exchange(entries, Entries<Scalar>(entries.size())))
      entries[ends[term.row - mine.begin]++] = term;
    const auto by_column = [](const auto& a, const auto& b) { return a.column < b.column; };
    auto kept = entries.begin();
    for (Index i = 0; i < mine.size(); ++i) {
      const auto begin = entries.begin() + (i == 0 ? 0 : ends[i - 1]),
                 end = entries.begin() + ends[i];
      if (!std::is_sorted(begin, end, by_column)) std::stable_sort(begin, end, by_column);
      for (auto term = begin; term != end; ++term) {
        if (term != begin && kept[-1].column == term->column) kept[-1].value += term->value;
        else *kept++ = *term;
      }
    }
    entries.erase(kept, entries.end());
  });
  return entries;
}

/// Compares this rank's rows of A with those of Aᵀ, or with their conjugates.
template <class Scalar>
std::optional<RowAndColumn> first_difference(const Entries<Scalar>& a, const Entries<Scalar>& b,
                                             Range rows, bool conjugates) {
  std::vector<double> largest(rows.size()), diagonal(rows.size(), infinity);
  for (const MatrixEntry<Scalar>& entry : a) {
    // A penalty on the diagonal would hide any difference, and so would one huge column.
    const Index i = entry.row - rows.begin;
    if (entry.row != entry.column) largest[i] = larger(largest[i], modulus(entry.value));
    else if (entry.value != Scalar(0)) diagonal[i] = modulus(entry.value);
  }
  const RowAndColumn beyond{rows.end, 0};
  for (auto x = a.begin(), y = b.begin(); x != a.end() || y != b.end();) {
    const RowAndColumn in_a = x == a.end() ? beyond : place_of(*x);
    const RowAndColumn in_b = y == b.end() ? beyond : place_of(*y), place = std::min(in_a, in_b);
    const Scalar image = in_b == place ? y++->value : Scalar(0);
    const Scalar gap =
        (in_a == place ? x++->value : Scalar(0)) - (conjugates ? conjugate(image) : image);
    const Index i = place[0] - rows.begin;
    if (modulus(gap) > smaller(1000 * unit_roundoff<Scalar> * largest[i],
                               1e-8 * larger(diagonal[i], modulus(image))))
      return place;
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
      is_finite_ = is_finite_ && lytikos::is_finite(value);
      mirrored.push_back({column, row, value});
    }
    diagonal_ = copy_to<Scalar>("lytikos::diagonal", exec, diagonal.data(), local_rows);
  });
  mirrored = assembled(comm, rows, std::move(mirrored));
  RowAndColumn place{order_, 0};
  comm.collectively(
      [&] { place = first_difference(entries, mirrored, rows_, false).value_or(place); });
  comm.collectively([&] {
    is_hermitian_ =
        is_complex<Scalar> ? !first_difference(entries, mirrored, rows_, true) : place[0] == order_;
  });
  is_hermitian_ = !comm.any(!is_hermitian_);
  is_finite_ = !comm.any(!is_finite_);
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
