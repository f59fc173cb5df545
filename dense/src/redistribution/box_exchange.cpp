#include "dense/src/redistribution/box_exchange.hpp"

#include <optional>

namespace lytikos {

template <class Scalar, class Exec>
BoxExchange<Scalar, Exec>::BoxExchange(const Exec& exec, const Communicator& comm, Layout source,
                                       Tile<Scalar> from, Layout target,
                                       const std::vector<MatrixBox>& boxes)
    : exec_(exec),
      comm_(comm),
      source_(std::move(source)),
      target_(std::move(target)),
      from_(Selection<Scalar>::all_of(from)) {
  BufferPool& pool = comm.buffers();
  const auto shares = [&](const Layout& own, const Layout& other) {
    if (!own.is_member) return Shares2D{};
    return Shares2D{{exec, pool, own.rows, other.rows},
                    {exec, pool, own.columns, other.columns, own.column_order, other.column_order}};
  };
  const auto buffer = [&](const Shares2D& own, const Layout& other) {
    Index most = 0;
    for (const MatrixBox& box : boxes) {
      for (const Piece& piece : pieces(own, other, box)) most = larger(most, piece.packed.end);
    }
    return pool.take<Scalar, Exec>("lytikos::box", most);
  };
  leaving_ = shares(source_, target_);
  arriving_ = shares(target_, source_);
  outgoing_ = buffer(leaving_, target_);
  incoming_ = buffer(arriving_, source_);
}

template <class Scalar, class Exec>
BoxExchange<Scalar, Exec>::~BoxExchange() {
  transfer_.wait();
  exec_.fence();
}

template <class Scalar, class Exec>
auto BoxExchange<Scalar, Exec>::pieces(const Shares2D& own, const Layout& other,
                                       const MatrixBox& box) const -> std::vector<Piece> {
  std::vector<Piece> found;
  Index end = 0;
  for (int column = 0; column < other.columns.ranks; ++column) {
    const auto columns = own.columns.shared_with(column, box.columns);
    for (int row = 0; row < other.rows.ranks && columns.count > 0; ++row) {
      const auto rows = own.rows.shared_with(row, box.rows);
      const int rank = other.rank_at(row, column);
      const bool is_packed = rank != comm_.rank() || !source_.column_order.empty();
      const Index begin = std::exchange(end, end + (is_packed ? rows.count * columns.count : 0));
      if (rows.count > 0) found.push_back({rank, rows, columns, {begin, end}});
    }
  }
  return found;
}

template <class Scalar, class Exec>
void BoxExchange<Scalar, Exec>::start(Transport<Exec>& transport, const MatrixBox& box) {
  box_ = box;
  std::vector<Buffer> outgoing(comm_.size()), incoming(comm_.size());
  for (const Piece& piece : pieces(leaving_, target_, box)) {
    if (piece.packed.empty()) continue;
    blend_selected(exec_, piece.rows.count, piece.columns.count, piece.in(from_),
                   piece.in(outgoing_.get()));
    outgoing[piece.rank] = {outgoing_.get() + piece.packed.begin, piece.packed.size()};
  }
  for (const Piece& piece : pieces(arriving_, source_, box))
    incoming[piece.rank] = {incoming_.get() + piece.packed.begin, piece.packed.size()};
  transfer_ = transport.exchange(exec_, comm_, outgoing, incoming);
}

template <class Scalar, class Exec>
void BoxExchange<Scalar, Exec>::finish(const Selection<Scalar>& to, const Blend<Scalar>& blend) {
  Selection<Scalar> staying = from_;
  for (const Piece& piece : pieces(leaving_, target_, box_)) {
    if (piece.rank == comm_.rank()) staying = piece.in(from_);
  }
  transfer_.wait();
  for (const Piece& piece : pieces(arriving_, source_, box_)) {
    blend_selected(exec_, piece.rows.count, piece.columns.count,
                   piece.packed.empty() ? staying : piece.in(incoming_.get()), piece.in(to), blend);
  }
}

std::vector<MatrixBox> boxes_for(const Layout& source, const Layout& target, bool whole_rows) {
  // Of a size that a host's cache holds, or that keeps a device busy. Each takes in all ranks.
  constexpr Index side = is_device<DefaultExecution> ? 2048 : 512;
  const Range rows{0, source.rows.size}, columns{0, source.columns.size};
  if (rows.empty() || columns.empty()) return {};
  const Index tall = 2 * side * larger(source.rows.ranks, target.rows.ranks);
  const Index wide = side * larger(source.columns.ranks, target.columns.ranks);
  const Index area = tall * wide;
  const Index width =
      whole_rows ? columns.end : smaller(columns.end, area / smaller(rows.end, tall));
  const Index height = larger<Index>(area / width, 1);
  std::vector<MatrixBox> boxes;
  for (Index left = 0; left < columns.end; left += width) {
    for (Index top = 0; top < rows.end; top += height)
      boxes.push_back({rows.piece(top, height), columns.piece(left, width)});
  }
  return boxes;
}

template <class Scalar, class Exec>
void move_boxes(const Exec& exec, const Communicator& comm, const Layout& source, Tile<Scalar> from,
                Op op, const Layout& target, Tile<Scalar> to, const std::vector<MatrixBox>& boxes,
                Blend<Scalar> blend) {
  blend.conjugates = op == Op::adjoint;
  Transport<Exec> transport(comm);
  std::optional<BoxExchange<Scalar, Exec>> exchange;
  comm.collectively([&] { exchange.emplace(exec, comm, source, from, target.of_op(op), boxes); });
  for (const MatrixBox& box : boxes) {
    exchange->start(transport, box);
    exchange->finish(Selection<Scalar>::all_of(to, op != Op::plain), blend);
  }
}

#define INSTANTIATE(S, Exec)                                                             \
  template class BoxExchange<S, Exec>;                                                   \
  template void move_boxes(const Exec&, const Communicator&, const Layout&, Tile<S>, Op, \
                           const Layout&, Tile<S>, const std::vector<MatrixBox>&, Blend<S>);
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
