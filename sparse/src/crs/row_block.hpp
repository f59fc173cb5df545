#pragma once

#include <memory>
#include <vector>

#include <lytikos/comm/exchange.hpp>
#include <lytikos/core/matrix_entry.hpp>

namespace lytikos {

/// The rank whose share holds `index`.
int owner_among(const Shares& shares, Index index);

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

 private:
  struct Compressed;

  Communicator comm_;
  mutable Transport<Exec> transport_;
  /// All rows with the own columns, and the rows that have ghosts with those.
  std::shared_ptr<const Compressed> inner_, border_;
  Array<int, Exec> border_rows_;
  Array<Scalar, Exec> border_sums_;
  /// The entries of x that other ranks need.
  Array<int, Exec> wanted_;
  RankBuckets<Scalar, Exec> sent_, ghosts_;
};

}  // namespace lytikos
