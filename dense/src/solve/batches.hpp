#pragma once

#include <lytikos/comm/transport.hpp>
#include <lytikos/dense/matrix.hpp>

#include "dense/internal/queue.hpp"
#include "dense/src/operands.hpp"

namespace lytikos {

/// Throws on every rank unless A is square and `b` is distributed by its rows.
template <class Matrix>
void require_system(const Matrix& a, const Matrix& b) {
  const Communicator& comm = a.grid().all();
  comm.collectively([&] {
    static_cast<void>(a.tile()), static_cast<void>(b.tile());  // which throw after a move
    require_square(a, "the matrix");
    require(a.distribution().has_square_blocks(), "the matrix needs square blocks");
    if (b.rows() != a.rows()) {
      throw InvalidArgument("the matrix has " + std::to_string(a.rows()) +
                            " rows, and the right-hand sides " + std::to_string(b.rows()));
    }
    require(b.distribution().has_rows_of(a.distribution()),
            "the right-hand sides need the process grid, block size and first row of the matrix");
  });
  comm.require_same("the number of right-hand sides", b.columns());
}

/// The workspace of solves and products in which a square A stays put. They take a batch of a few
/// right-hand sides at a time, of which every rank has a copy, or a term of a sum, for its rows.
template <class Scalar, class Exec>
class Batches {
 public:
  Batches(const Exec& exec, const MatrixOn<Scalar, Exec>& a, const MatrixOn<Scalar, Exec>& b,
          Kernels kernels);

  /// Calls visit() with each batch in turn as the current one, and waits.
  template <class Visit>
  void for_each(const Visit& visit) {
    const Range all{0, b_columns_.size};
    for (Index j = 0; j < all.end; j += width_) {
      batch_ = all.piece(j, width_);
      visit();
    }
    exec.fence();
  }

  /// Room for a contiguous tile as wide as the current batch. Its construction is collective.
  class Space {
   public:
    Space(Batches& batches, Index most_rows);
    Tile<Scalar> tile(Index rows) const {
      return Tile<Scalar>::contiguous(storage_.get(), rows, batch_.size());
    }

   private:
    const Range& batch_;
    std::shared_ptr<Scalar> storage_;
  };

  /// Fills `term` with this rank's columns of the batch and zeros, whose sum along the process row
  /// is the batch.
  void take_term(Tile<Scalar> b, Tile<Scalar> term) const;
  /// b = alpha whole + beta b, in this rank's columns of the batch.
  void put(double alpha, Tile<Scalar> whole, double beta, Tile<Scalar> b) const;

  void sum(const Communicator& comm, Tile<Scalar> tile) {
    transport_.sum(exec, comm, tile.data, tile.size());
  }
  void broadcast(const Communicator& comm, Tile<Scalar> tile, int root) {
    transport_.broadcast(exec, comm, {tile.data, tile.size()}, root, Route::tree).wait();
  }

  Range block(Index k) const { return Range{0, rows.size}.piece(k * rows.block, rows.block); }
  Index blocks() const { return divide_up(rows.size, rows.block); }
  bool owns_diagonal(Range block) const {
    return rows.owns(block.begin) && columns.owns(block.begin);
  }

  const Exec exec;
  const Queue<Scalar, Exec> queue;
  const ProcessGrid grid;
  const BlockCyclic rows;
  const BlockCyclic columns;
  const Tile<Scalar> a;

 private:
  /// Calls visit(columns of the batch, local columns of b) for each run that this rank owns.
  template <class Visit>
  void for_each_own_run(const Visit& visit) const;

  BlockCyclic b_columns_;
  Index width_;
  Range batch_;
  Transport<Exec> transport_;
};

}  // namespace lytikos
