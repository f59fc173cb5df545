#include "dense/src/products/panel_feed.hpp"

namespace lytikos {
namespace {

/// Spells out a triangle where a panel crosses its diagonal.
template <class Scalar>
struct MaskTriangle {
  /// Its rows are the panel's local outer indices from `first` on, and its columns the inner ones.
  Selection<Scalar> entries;
  BlockCyclic outer;
  Index first;
  Index first_inner;
  bool keeps_later;
  bool unit;

  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    const Index later = outer.global(first + i) - (first_inner + j);
    if (later == 0 && unit) entries(i, j) = 1;
    else if (keeps_later ? later < 0 : later > 0) entries(i, j) = 0;
  }
};

}  // namespace

template <class Scalar, class Exec>
PanelFeed<Scalar, Exec>::PanelFeed(const Exec& exec, Transport<Exec>& transport, Side side,
                                   const Operand<Scalar, Exec>& operand,
                                   const MatrixOn<Scalar, Exec>& c, const InnerPanels& inner)
    : exec_(exec),
      transport_(transport),
      operand_(operand),
      inner_(inner),
      is_tall_((side == Side::left) == (operand.op == Op::plain)),
      outer_(side == Side::left ? c.distribution().rows() : c.distribution().columns()),
      along_(side == Side::left ? c.grid().along_row() : c.grid().along_column()) {
  const ProcessGrid& grid = c.grid();
  const Distribution& stored = operand.matrix.distribution();
  const BlockCyclic& own_inner = is_tall_ ? stored.columns() : stored.rows();
  const BlockCyclic& own_outer = is_tall_ ? stored.rows() : stored.columns();
  const bool plain = operand.op == Op::plain;
  roots_ = {inner.size, inner.width, along_.size(), along_.rank(), plain ? own_inner.first : 0};
  const bool is_there =
      grid.all().size() == 1 || (plain && along_.size() == 1 && own_outer == outer_);
  if (is_there && !operand.triangle && &operand.matrix != &c) return;

  std::vector<MatrixBox> boxes(inner.count());
  for (Index step = 0; step < inner.count(); ++step) boxes[step] = box_of(step);
  const Layout collected =
      side == Side::left ? Layout::on(grid, outer_, roots_) : Layout::on(grid, roots_, outer_);
  exchange_.emplace(exec, grid.all(), Layout::of(stored), operand.matrix.tile(),
                    collected.of_op(operand.op), boxes);
  const Index size = padded_stride<Scalar>(outer_.local_size()) * smaller(inner.width, inner.size);
  for (auto& buffer : buffers_)
    buffer = along_.buffers().take<Scalar, Exec>("lytikos::panel", size);
}

template <class Scalar, class Exec>
PanelFeed<Scalar, Exec>::~PanelFeed() {
  for (Transfer& broadcast : broadcasts_) broadcast.wait();
  exec_.fence();
}

template <class Scalar, class Exec>
Range PanelFeed<Scalar, Exec>::outer_of(Index step) const {
  if (!operand_.triangle) return {0, outer_.size};
  return is_tall_ == is_lower(*operand_.triangle) ? Range{inner_[step].begin, outer_.size}
                                                  : Range{0, inner_[step].end};
}

template <class Scalar, class Exec>
MatrixBox PanelFeed<Scalar, Exec>::box_of(Index step) const {
  return is_tall_ ? MatrixBox{outer_of(step), inner_[step]}
                  : MatrixBox{inner_[step], outer_of(step)};
}

template <class Scalar, class Exec>
Tile<Scalar> PanelFeed<Scalar, Exec>::tile_of(Index step) const {
  const Tile<Scalar>& whole = operand_.matrix.tile();
  if (!exchange_) return is_tall_ ? whole.columns_in(inner_[step]) : whole.rows_in(inner_[step]);
  Scalar* const data = buffers_[step % 2].get();
  const Index length = outer_.local(outer_of(step)).size(), width = inner_[step].size();
  return is_tall_ ? Tile<Scalar>{data, length, width, padded_stride<Scalar>(length)}
                  : Tile<Scalar>::contiguous(data, width, length);
}

template <class Scalar, class Exec>
void PanelFeed<Scalar, Exec>::send(Index step) {
  if (!exchange_ || step >= inner_.count()) return;
  if (step == 0) exchange_->start(transport_, box_of(0));
  const Tile<Scalar> tile = tile_of(step);
  const Range inner = inner_[step], outer = outer_.local(outer_of(step));
  auto to = Selection<Scalar>::all_of(tile);
  (is_tall_ ? to.top : to.left) = outer.begin;
  (is_tall_ ? to.left : to.top) = roots_.local(inner.begin);
  broadcasts_[step % 2].wait();
  exchange_->finish(to);

  if (operand_.triangle && roots_.owns(inner.begin)) {
    const Range crossing = outer_.local(inner);
    const Range part{crossing.begin - outer.begin, crossing.end - outer.begin};
    const MaskTriangle<Scalar> mask{
        Selection<Scalar>::all_of(is_tall_ ? tile.rows_in(part) : tile.columns_in(part), !is_tall_),
        outer_,
        crossing.begin,
        inner.begin,
        is_tall_ == is_lower(*operand_.triangle),
        has_unit_diagonal(*operand_.triangle)};
    for_each_entry("lytikos::mask_triangle", exec_, part.size(), inner.size(), mask);
  }
  const Buffer buffer(tile.data, tile.empty() ? 0 : tile.stride * tile.columns);
  broadcasts_[step % 2] = transport_.broadcast(exec_, along_, buffer, roots_.owner(inner.begin),
                                               quicker_route(along_, buffer.bytes));
  if (step + 1 < inner_.count()) exchange_->start(transport_, box_of(step + 1));
}

template <class Scalar, class Exec>
auto PanelFeed<Scalar, Exec>::receive(Index step) -> Panel {
  // A host passes pieces on between its updates; beside a device it has nothing else to do.
  if (is_device<Exec>) broadcasts_[step % 2].wait();
  else broadcasts_[step % 2].wait_for_arrival();
  exec_.fence();
  return {{tile_of(step), operand_.op}, outer_.local(outer_of(step))};
}

template <class Scalar, class Exec>
bool PanelFeed<Scalar, Exec>::is_idle() {
  return broadcasts_[0].test() && broadcasts_[1].test() && (!exchange_ || exchange_->has_arrived());
}

#define INSTANTIATE(S, Exec) template class PanelFeed<S, Exec>;
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
