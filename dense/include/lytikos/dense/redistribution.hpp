// Moves data between block-cyclic layouts, and between those and the layouts that applications use.
// The data stays in the memory space of `Exec` and goes straight to the rank that owns it.
#pragma once

#include <vector>

#include <lytikos/comm/exchange.hpp>
#include <lytikos/core/matrix_entry.hpp>
#include <lytikos/dense/matrix.hpp>

namespace lytikos {

/// Copies `from` into `to`. Both must be on the same ranks, but their process grids and blockings
/// may differ. Throws `InvalidArgument` if they differ in shape or share entries. The call is
/// collective and waits for its work.
template <class Scalar, class Exec>
void redistribute(const Exec& exec, const MatrixOn<Scalar, Exec>& from, MatrixOn<Scalar, Exec>& to);

/// Copies `from` into `to`, whose process grids may use any ranks of `comm`. A rank outside a
/// matrix's grid passes null for that matrix. All ranks of `comm` must call, and the call waits for
/// its work.
///
/// Throws `InvalidArgument` if the matrices differ in shape or share entries, or if a matrix is not
/// passed by exactly the ranks of its grid.
template <class Scalar, class Exec>
void redistribute(const Exec& exec, const Communicator& comm, const MatrixOn<Scalar, Exec>* from,
                  MatrixOn<Scalar, Exec>* to);

/// Adds the `count` triples (row, column, value) at `entries` to `matrix`. The triples are in the
/// memory space of `Exec`, and any rank may pass any entry. On a GPU, values for the same position
/// are added in no fixed order.
///
/// Throws `InvalidArgument` if an entry lies outside the matrix. The call is collective and waits
/// for its work.
template <class Scalar, class Exec>
void add_entries(const Exec& exec, const MatrixEntry<Scalar>* entries, Index count,
                 MatrixOn<Scalar, Exec>& matrix);

/// Converts between a block-cyclic matrix and a layout in which each rank holds some whole rows, in
/// any order. All calls are collective and wait for their work.
template <class Scalar, class Exec = DefaultExecution>
class RowLayout {
 public:
  /// Plans the exchange for matrices whose rows are distributed as those of `target` are. `own`
  /// lists the global rows that this rank holds, in the order in which it stores them. Throws
  /// `InvalidArgument` unless each row of the matrix is listed exactly once among all ranks.
  RowLayout(const Exec& exec, const Distribution& target, const std::vector<Index>& own);

  /// Copies the ranks' `rows` into `matrix`. `rows` is in the memory space of `Exec`, and has this
  /// rank's rows and all columns. Throws `InvalidArgument` if `rows` has another shape, or if
  /// `matrix` does not have the row distribution that the layout was made for.
  void to_matrix(const Exec& exec, Tile<const Scalar> rows, MatrixOn<Scalar, Exec>& matrix) const;
  /// Copies `matrix` into the ranks' `rows`. `rows` is in the memory space of `Exec`, and has this
  /// rank's rows and all columns. Throws `InvalidArgument` if `rows` has another shape, or if
  /// `matrix` does not have the row distribution that the layout was made for.
  void from_matrix(const Exec& exec, const MatrixOn<Scalar, Exec>& matrix, Tile<Scalar> rows) const;

 private:
  void move(const Exec& exec, const MatrixOn<Scalar, Exec>& matrix, Tile<Scalar> rows,
            bool to_matrix) const;

  Distribution target_;
  /// The rows of the caller's tile, grouped by the process row that they belong to.
  RankBuckets<Index, Exec> own_;
  /// The local rows of the matrix, grouped by the rank whose tile has them.
  RankBuckets<Index, Exec> served_;
};

}  // namespace lytikos
