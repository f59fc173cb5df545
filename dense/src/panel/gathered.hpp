#pragma once

#include <lytikos/core/launch.hpp>

#include "dense/src/panel/factorizer.hpp"

namespace lytikos {

/// Copies between one rank's part of a panel and the whole, whose rows are in their global order.
/// On the way back the part gets the top and the pivots too.
template <class Scalar>
struct InterleaveRows {
  static constexpr Index band = 16;  // the columns that share the search for a global row

  Panel<Scalar> part;
  Tile<Scalar> whole;
  const Index* pivots;
  bool gathers;

  KOKKOS_FUNCTION void operator()(Index i, Index first) const {
    const bool in_top = i < part.width();
    if (gathers && in_top && !part.owns_top()) return;
    const Index row = part.global_row(i) - part.diagonal.begin;
    for (Index j = first * band; j < smaller((first + 1) * band, part.width()); ++j) {
      if (gathers) whole(row, j) = part.tile(i, j);
      else part.tile(i, j) = whole(row, j);
    }
    if (!gathers && in_top && first == 0) part.notes[i] = pivots[i];
  }
};

/// The owner of the top collects the panel, factors it in one GETRF, and sends each rank its part.
template <class Scalar, class Exec>
class GatheredLuPanel final : public PanelFactorizer<Scalar> {
 public:
  explicit GatheredLuPanel(const PanelContext<Scalar, Exec>& context) : context_(context) {
    const Tile<Scalar> largest = context.shape(context.layout.rows.size);
    context.queue.prepare_getrf(largest);
    if (context.column.size() == 1) return;
    whole_ = context.make_buffer("lytikos::gathered_panel", largest.stride, largest.columns);
    for (int rank = 0; rank < context.column.size(); ++rank) {
      const Index size = rank == context.column.rank() ? 0 : layout_of(rank).buffer_size();
      parts_.push_back(context.make_buffer("lytikos::gathered_panel", size));
    }
  }

  void factor(const Panel<Scalar>& panel) override {
    const auto& [queue, transport, column, layout] = context_;
    if (column.size() == 1) return queue.getrf(panel.tile, panel.notes, panel.diagonal.begin);
    const int tag = column.next_tag(), root = panel.rows.owner(panel.diagonal.begin);
    if (panel.owns_top()) return factor_for_all(panel, tag);
    transport.send(queue.exec(), column, layout.message(panel), root, tag).wait();
    transport.receive(queue.exec(), column, layout.message(panel), root, tag).wait();
  }

 private:
  PanelLayout<Scalar> layout_of(int rank) const {
    return {context_.layout.rows.seen_by(rank), context_.layout.width};
  }

  void factor_for_all(const Panel<Scalar>& own, int tag) {
    const Communicator& column = context_.column;
    const Exec& exec = context_.exec();
    const Index height = own.rows.size - own.diagonal.begin;
    const Tile<Scalar> whole{whole_.data(), height, own.width(), padded_stride<Scalar>(height)};
    const auto part_of = [&](int rank) {
      if (rank == column.rank()) return own;
      return layout_of(rank).panel_in(parts_[rank].data(), own.diagonal);
    };
    const auto interleave = [&](bool gathers) {
      for (int rank = 0; rank < column.size(); ++rank) {
        const InterleaveRows<Scalar> copy{part_of(rank), whole, own.notes, gathers};
        for_each_entry("lytikos::interleave_rows", exec, copy.part.tile.rows,
                       divide_up(own.width(), copy.band), copy);
      }
    };
    const auto exchange = [&](bool gathers) {
      Transfer transfer;
      for (int rank = 0; rank < column.size(); ++rank) {
        if (rank == column.rank()) continue;
        const Buffer part = context_.layout.message(part_of(rank));
        transfer += gathers ? context_.transport.receive(exec, column, part, rank, tag)
                            : context_.transport.send(exec, column, part, rank, tag);
      }
      transfer.wait();
    };

    exchange(true);
    interleave(true);
    context_.queue.getrf(whole, own.notes, own.diagonal.begin);
    interleave(false);
    exchange(false);
  }

  PanelContext<Scalar, Exec> context_;
  Array<Scalar, Exec> whole_;
  std::vector<Array<Scalar, Exec>> parts_;
};

}  // namespace lytikos
