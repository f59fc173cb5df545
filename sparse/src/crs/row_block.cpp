#include "sparse/src/crs/row_block.hpp"

#include <algorithm>

#include <lytikos/core/scalar.hpp>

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

  template <class Exec>
  CompressedRows<Scalar, Exec> copy(const Exec& exec) const {
    return {copy_of_list(exec, starts), copy_of_list(exec, columns), copy_of_list(exec, values)};
  }
};

template <class Scalar>
struct SumModuli {
  const int *starts, *columns;
  const Scalar *values, *x;
  Scalar* y;

  KOKKOS_FUNCTION void operator()(Index i) const {
    double sum = 0;
    for (int at = starts[i]; at < starts[i + 1]; ++at) sum += modulus(values[at] * x[columns[at]]);
    y[i] = sum;
  }
};

template <class Scalar, bool Adds>
struct MoveListed {
  const int* list;
  const Scalar* from;
  Scalar* to;

  KOKKOS_FUNCTION void operator()(Index k) const {
    if (Adds) to[list[k]] += from[k];
    else to[k] = from[list[k]];
  }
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
struct RowBlock<Scalar, Exec>::Product {
  Product(const CompressedRows<Scalar, Exec>& rows, Index columns)
      : multiply(compat::CrsMatrix<Scalar, Exec>(
            "lytikos::crs", static_cast<int>(rows.starts.size()) - 1, static_cast<int>(columns),
            static_cast<int>(rows.values.size()), rows.values, rows.starts, rows.columns)) {}

  compat::SparseProduct<Scalar, Exec> multiply;
};

template <class Scalar, class Exec>
RowBlock<Scalar, Exec>::RowBlock(const Exec& exec, const Communicator& comm, const Shares& rows,
                                 const std::vector<MatrixEntry<Scalar>>& entries)
    : comm_(comm), transport_(comm), own_(rows.of(comm.rank())) {
  const Range own = own_;
  std::vector<Index>& ghosts = ghost_columns_;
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
        pattern_hash_ = (pattern_hash_ ^ pattern_hash_ >> 29 ^ (row << 31 ^ entry->column)) *
                            0x9E3779B97F4A7C15U +
                        1;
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
    inner_ = inner.copy(exec);
    border_ = border.copy(exec);
    inner_product_ = std::make_shared<Product>(inner_, own.size());
    border_product_ = std::make_shared<Product>(border_, ghosts.size());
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
template <class Multiply>
void RowBlock<Scalar, Exec>::apply_parts(const Exec& exec, const Array<const Scalar, Exec>& x,
                                         const Array<Scalar, Exec>& y,
                                         const Multiply& multiply) const {
  for_each_index("lytikos::pack_ghosts", exec, wanted_.size(),
                 MoveListed<Scalar, false>{wanted_.data(), x.data(), sent_.items.data()});
  Transfer transfer = transport_.exchange(exec, comm_, sent_.buffers(), ghosts_.buffers());
  if (y.size() > 0) multiply(false, x, y);
  transfer.wait();
  if (border_rows_.size() == 0) return;
  multiply(true, ghosts_.items, border_sums_);
  for_each_index("lytikos::add_border", exec, border_rows_.size(),
                 MoveListed<Scalar, true>{border_rows_.data(), border_sums_.data(), y.data()});
}

template <class Scalar, class Exec>
void RowBlock<Scalar, Exec>::apply(const Exec& exec, const Array<const Scalar, Exec>& x,
                                   const Array<Scalar, Exec>& y) const {
  apply_parts(exec, x, y, [&](bool border, const auto& in, const auto& out) {
    (border ? border_product_ : inner_product_)->multiply(exec, in, out);
  });
}

template <class Scalar, class Exec>
void RowBlock<Scalar, Exec>::apply_moduli(const Exec& exec, const Array<const Scalar, Exec>& x,
                                          const Array<Scalar, Exec>& y) const {
  apply_parts(exec, x, y, [&](bool border, const auto& in, const auto& out) {
    const CompressedRows<Scalar, Exec>& rows = border ? border_ : inner_;
    for_each_index("lytikos::sum_moduli", exec, out.size(),
                   SumModuli<Scalar>{rows.starts.data(), rows.columns.data(), rows.values.data(),
                                     in.data(), out.data()});
  });
}

template <class Scalar, class Exec>
std::vector<Scalar> RowBlock<Scalar, Exec>::values_on_host() const {
  std::vector<Scalar> all(inner_.values.size() + border_.values.size());
  download(Exec(), all.data(), inner_.values.data(), inner_.values.size());
  download(Exec(), all.data() + inner_.values.size(), border_.values.data(), border_.values.size());
  return all;
}

#define INSTANTIATE(Scalar, Exec) template class RowBlock<Scalar, Exec>;
LYTIKOS_FOR_EACH_DOUBLE_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
