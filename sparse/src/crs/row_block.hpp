#pragma once

#include <memory>
#include <vector>

#include <lytikos/comm/exchange.hpp>
#include <lytikos/core/matrix_entry.hpp>

namespace lytikos {

/// The rank whose share holds `index`.
int owner_among(const Shares& shares, Index index);

template <class Scalar, class Exec>
struct CompressedRows {
  Array<int, Exec> starts, columns;
  Array<Scalar, Exec> values;
};

/// A RowBlock's values by their indices, where kernels see them.
template <class Scalar>
struct StoredValues {
  const Scalar *inner, *border;
  int inner_count;

  KOKKOS_FUNCTION const Scalar& operator[](int index) const {
    return index < inner_count ? inner[index] : border[index - inner_count];
  }
};

/// One rank's rows of a sparse matrix. It multiplies by its own entries of a vector while the
/// others that it needs, the ghosts, are under way.
template <class Scalar, class Exec>
class RowBlock {
 public:
  /// `entries` are this rank's, by row and then by column, with one for each place. Collective.
  RowBlock(const Exec& exec, const Communicator& comm, const Shares& rows,
           const std::vector<MatrixEntry<Scalar>>& entries);

  /// y = A x. Collective.
  void apply(const Exec& exec, const Array<const Scalar, Exec>& x,
             const Array<Scalar, Exec>& y) const;
  /// y = |A| |x|. Collective.
  void apply_moduli(const Exec& exec, const Array<const Scalar, Exec>& x,
                    const Array<Scalar, Exec>& y) const;

  /// It differs between two patterns, all but surely.
  std::uint64_t pattern_hash() const { return pattern_hash_; }
  StoredValues<Scalar> values() const {
    return {inner_.values.data(), border_.values.data(), static_cast<int>(inner_.values.size())};
  }
  std::vector<Scalar> values_on_host() const;

  /// Calls visit(global row, global column, index of the value) for each entry, row by row.
  template <class Visit>
  void for_each_on_host(const Visit& visit) const {
    const auto on_host = [](const Array<int, Exec>& list) {
      return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), list);
    };
    const auto starts = on_host(inner_.starts), columns = on_host(inner_.columns),
               rows = on_host(border_rows_), border_starts = on_host(border_.starts),
               ghosts = on_host(border_.columns);
    const auto inner_count = static_cast<int>(columns.size());
    for (int i = 0, n = 0; i < own_.size(); ++i) {
      for (int at = starts(i); at < starts(i + 1); ++at)
        visit(own_.begin + i, own_.begin + columns(at), at);
      if (n == static_cast<int>(rows.size()) || rows(n) != i) continue;
      for (int at = border_starts(n), end = border_starts(++n); at < end; ++at)
        visit(own_.begin + i, ghost_columns_[ghosts(at)], inner_count + at);
    }
  }

 private:
  struct Product;

  /// Calls multiply(whether it is for the border, x, y) for both parts.
  template <class Multiply>
  void apply_parts(const Exec& exec, const Array<const Scalar, Exec>& x,
                   const Array<Scalar, Exec>& y, const Multiply& multiply) const;

  Communicator comm_;
  mutable Transport<Exec> transport_;
  /// All rows with the own columns, and the rows that have ghosts with those.
  CompressedRows<Scalar, Exec> inner_, border_;
  std::shared_ptr<const Product> inner_product_, border_product_;
  Range own_;
  std::vector<Index> ghost_columns_;
  std::uint64_t pattern_hash_ = 0;
  Array<int, Exec> border_rows_;
  Array<Scalar, Exec> border_sums_;
  /// The entries of x that other ranks need.
  Array<int, Exec> wanted_;
  RankBuckets<Scalar, Exec> sent_, ghosts_;
};

}  // namespace lytikos
