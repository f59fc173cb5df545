#pragma once

#include <lytikos/dense/matrix.hpp>

#include "dense/src/redistribution/axis_shares.hpp"
#include "dense/src/redistribution/layout.hpp"
#include "dense/src/redistribution/selection.hpp"

namespace lytikos {

/// Global rows and columns.
struct MatrixBox {
  Range rows;
  Range columns;
};

/// Takes boxes of a matrix from one layout to another, one box at a time. Two ranks exchange one
/// message for a box, and what stays on a rank is copied once.
template <class Scalar, class Exec>
class BoxExchange {
 public:
  /// Allocates on this rank alone, for these `boxes`. `from` is this rank's part of the source. If
  /// that permutes its columns, it may be the target too.
  BoxExchange(const Exec& exec, const Communicator& comm, Layout source, Tile<Scalar> from,
              Layout target, const std::vector<MatrixBox>& boxes);
  ~BoxExchange();
  BoxExchange(const BoxExchange&) = delete;
  BoxExchange& operator=(const BoxExchange&) = delete;

  /// Sends what leaves this rank. The box must not change until it is finished. Collective.
  void start(Transport<Exec>& transport, const MatrixBox& box);
  bool has_arrived() { return transfer_.test(); }
  /// Waits for the messages, and queues the kernels that put the box in `to`, which stands for this
  /// rank's part of the target.
  void finish(const Selection<Scalar>& to, const Blend<Scalar>& blend = {});

 private:
  /// This rank's entries in one layout, by the ranks that have them in the other.
  struct Shares2D {
    AxisShares<Exec> rows, columns;
  };
  /// The entries of a box that this rank has in one layout, and `rank` in the other.
  struct Piece {
    int rank;
    typename AxisShares<Exec>::List rows, columns;
    /// Where it lies in a buffer, if it passes through one.
    Range packed;

    Selection<Scalar> in(Selection<Scalar> whole) const {
      if (rows.run_start < 0) whole.rows = rows.locals;
      else whole.data += (rows.run_start - whole.top) * whole.down;
      whole.columns = columns.locals;
      return whole;
    }
    Selection<Scalar> in(Scalar* buffer) const { return {buffer + packed.begin, 1, rows.count}; }
  };

  std::vector<Piece> pieces(const Shares2D& own, const Layout& other, const MatrixBox& box) const;

  Exec exec_;
  Communicator comm_;
  Layout source_, target_;
  Selection<Scalar> from_;
  Shares2D leaving_, arriving_;
  std::shared_ptr<Scalar> outgoing_, incoming_;
  MatrixBox box_;
  Transfer transfer_;
};

/// Boxes of a few megabytes for each rank, which cover the source. With `whole_rows`, no box cuts a
/// row.
std::vector<MatrixBox> boxes_for(const Layout& source, const Layout& target, bool whole_rows);

/// Blends these boxes of `from` into op(to), where `target` is the layout of `to` itself.
/// Collective, and waits.
template <class Scalar, class Exec>
void move_boxes(const Exec& exec, const Communicator& comm, const Layout& source, Tile<Scalar> from,
                Op op, const Layout& target, Tile<Scalar> to, const std::vector<MatrixBox>& boxes,
                Blend<Scalar> blend = {});

}  // namespace lytikos
