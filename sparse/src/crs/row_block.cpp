#include "sparse/src/crs/row_block.hpp"

#include <algorithm>

#include "core/internal/compat/spmv.hpp"

namespace lytikos {
namespace {

template <class T, class Exec>
Array<T, Exec> copy_of_list(const Exec& exec, const std::vector<T>& list) {
  return copy_to<T>("lytikos::crs", exec, list.data(), list.size());
}

/// Compressed rows on the host, as they are collected.
template <class Scalar>
struct RowLists {
  std::vector<int> starts{0};
  std::vector<int> columns;
  std::vector<Scalar> values;

  void add(Index column, const Scalar& value) {
    columns.push_back(static_cast<int>(column));
    values.push_back(value);
  }
  bool has_open_row() const { return static_cast<int>(columns.size()) > starts.back(); }
  void close_row() { starts.push_back(static_cast<int>(columns.size())); }
};

template <class Scalar>
std::vector<Index> ghost_columns(const std::vector<MatrixEntry<Scalar>>& entries, Range own) {
  std::vector<Index> ghosts;
  for (const MatrixEntry<Scalar>& entry : entries) {
    if (!own.contains(entry.column)) ghosts.push_back(entry.column);
  }
  std::sort(ghosts.begin(), ghosts.end());
  ghosts.erase(std::unique(ghosts.begin(), ghosts.end()), ghosts.end());
  return ghosts;
}

}  // namespace

int owner_among(const Shares& shares, Index index) {
  const std::vector<Index>& starts = shares.starts();
  return static_cast<int>(std::upper_bound(starts.begin(), starts.end(), index) - starts.begin()) -
         1;
}

template <class Scalar, class Exec>
struct RowBlock<Scalar, Exec>::Compressed {
  Compressed(const Exec& exec, const RowLists<Scalar>& lists, Index columns)
      : multiply(compat::CrsMatrix<Scalar, Exec>(
            "lytikos::crs", static_cast<int>(lists.starts.size()) - 1, static_cast<int>(columns),
            lists.starts.back(), copy_of_list(exec, lists.values), copy_of_list(exec, lists.starts),
            copy_of_list(exec, lists.columns))) {}

  compat::SparseProduct<Scalar, Exec> multiply;
};

template <class Scalar, class Exec>
RowBlock<Scalar, Exec>::RowBlock(const Exec& exec, const Communicator& comm, const Shares& rows,
                                 const std::vector<MatrixEntry<Scalar>>& entries)
    : comm_(comm), transport_(comm) {
  const Range own = rows.of(comm.rank());
  std::vector<Index> ghosts;
  comm.collectively([&] {
    require(entries.size() <= INT32_MAX, "a rank can hold 2^31 entries at most: use more ranks");
    ghosts = ghost_columns(entries, own);
    RowLists<Scalar> inner, border;
    inner.columns.reserve(entries.size());
    inner.values.reserve(entries.size());
    std::vector<int> border_rows;
    auto entry = entries.begin();
    for (Index row = own.begin; row < own.end; ++row) {
      for (; entry != entries.end() && entry->row == row; ++entry) {
        if (own.contains(entry->column)) {
          inner.add(entry->column - own.begin, entry->value);
        } else {
          const auto ghost = std::lower_bound(ghosts.begin(), ghosts.end(), entry->column);
          border.add(ghost - ghosts.begin(), entry->value);
        }
      }
      inner.close_row();
      if (!border.has_open_row()) continue;
      border.close_row();
      border_rows.push_back(static_cast<int>(row - own.begin));
    }
    inner_ = std::make_shared<Compressed>(exec, inner, own.size());
    border_ = std::make_shared<Compressed>(exec, border, ghosts.size());
    border_rows_ = copy_of_list(exec, border_rows);
    border_sums_ = allocate<Scalar, Exec>("lytikos::crs", border_rows.size());
  });

  const auto wanted = deliver(comm, ghosts, [&](Index ghost) { return owner_among(rows, ghost); });
  sent_.shares = wanted.shares;
  ghosts_.shares = wanted.shares.held_by_others(comm);
  comm.collectively([&] {
    std::vector<int> local(wanted.shares.total());
    for (std::size_t k = 0; k < local.size(); ++k) local[k] = wanted.items(k) - own.begin;
    wanted_ = copy_of_list(exec, local);
    for (RankBuckets<Scalar, Exec>* side : {&sent_, &ghosts_}) {
      side->items = allocate<Scalar, Exec>("lytikos::ghosts", side->shares.total());
    }
  });
}

template <class Scalar, class Exec>
void RowBlock<Scalar, Exec>::apply(const Exec& exec, const Array<const Scalar, Exec>& x,
                                   const Array<Scalar, Exec>& y) const {
  const int *wanted = wanted_.data(), *border_rows = border_rows_.data();
  const Scalar *in = x.data(), *border_sums = border_sums_.data();
  Scalar *out = y.data(), *sent = sent_.items.data();
  for_each_index(
      "lytikos::pack_ghosts", exec, wanted_.size(),
      KOKKOS_LAMBDA(Index k) { sent[k] = in[wanted[k]]; });
  Transfer transfer = transport_.exchange(exec, comm_, sent_.buffers(), ghosts_.buffers());
  if (y.size() > 0) inner_->multiply(exec, x, y);
  transfer.wait();
  if (border_rows_.size() == 0) return;
  border_->multiply(exec, ghosts_.items, border_sums_);
  for_each_index(
      "lytikos::add_border", exec, border_rows_.size(),
      KOKKOS_LAMBDA(Index k) { out[border_rows[k]] += border_sums[k]; });
}

#define INSTANTIATE(Scalar, Exec) template class RowBlock<Scalar, Exec>;
LYTIKOS_FOR_EACH_DOUBLE_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
