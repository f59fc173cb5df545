// Between block-cyclic layouts, and between those and the layouts that applications have. The data
// stays in the memory of Exec, and goes straight to its owner. All calls are collective, and wait.
#pragma once

#include <vector>

#include <lytikos/comm/exchange.hpp>
#include <lytikos/core/matrix_entry.hpp>
#include <lytikos/dense/matrix.hpp>

namespace lytikos {

/// Copies `from` into `to`, which has its shape and its ranks, in any grid and blocking.
template <class Scalar, class Exec>
void redistribute(const Exec& exec, const MatrixOn<Scalar, Exec>& from, MatrixOn<Scalar, Exec>& to);

/// The same between grids on any ranks of `comm`, all of which call it. A rank outside a grid gives
/// null for that matrix.
template <class Scalar, class Exec>
void redistribute(const Exec& exec, const Communicator& comm, const MatrixOn<Scalar, Exec>* from,
                  MatrixOn<Scalar, Exec>* to);

/// Adds `count` entries, in the memory of Exec, to the matrix. Any rank may give any. On a device
/// those at one place add up in no fixed order.
template <class Scalar, class Exec>
void add_entries(const Exec& exec, const MatrixEntry<Scalar>* entries, Index count,
                 MatrixOn<Scalar, Exec>& matrix);

/// A layout in which each rank holds some whole rows, in any order.
template <class Scalar, class Exec = DefaultExecution>
class RowLayout {
 public:
  /// This rank holds the rows `own` of matrices whose rows are distributed as those of `target`.
  /// Each row must be on exactly one rank.
  RowLayout(const Exec& exec, const Distribution& target, const std::vector<Index>& own);

  /// `rows` has this rank's rows, and all columns.
  void to_matrix(const Exec& exec, Tile<const Scalar> rows, MatrixOn<Scalar, Exec>& matrix) const;
  void from_matrix(const Exec& exec, const MatrixOn<Scalar, Exec>& matrix, Tile<Scalar> rows) const;

 private:
  void move(const Exec& exec, const MatrixOn<Scalar, Exec>& matrix, Tile<Scalar> rows,
            bool to_matrix) const;

  Distribution target_;
  /// Rows of the caller's tile, by the process row that they belong to.
  RankBuckets<Index, Exec> own_;
  /// Local rows of the matrix, by the rank whose tile has them.
  RankBuckets<Index, Exec> served_;
};

}  // namespace lytikos
