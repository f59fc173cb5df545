#include "dense/src/pipeline/panel_steps.hpp"

#include <cmath>

#include "dense/internal/copy.hpp"
#include "dense/src/pipeline/schedules.hpp"

namespace lytikos {

namespace {

/// On one rank every block size gives the same layout, so the plan's may differ from the matrix's.
BlockCyclic in_blocks_of(Index block, BlockCyclic axis) {
  axis.block = block;
  return axis;
}

}  // namespace

template <class Scalar, class Exec>
PanelSteps<Scalar, Exec>::PanelSteps(const Exec& exec, const MatrixOn<Scalar, Exec>& a,
                                     const FactorPlan& plan, const FactorOptions& options)
    : plan_(plan),
      streams_(exec, plan.kernels),
      grid_(a.grid()),
      rows_(in_blocks_of(plan.block, a.distribution().rows())),
      columns_(in_blocks_of(plan.block, a.distribution().columns())),
      a_(a.tile()),
      options_(options),
      transport_(grid_.all()),
      recorder_(options.timeline),
      order_(smaller(a.rows(), a.columns())),
      layout_{rows_, width()} {
  const Index panel_size = factors_in_place() ? layout_.notes_size() : layout_.buffer_size();
  for (auto& buffer : panels_) buffer = allocate<Scalar, Exec>("lytikos::panel", panel_size);
  if (grid_.all().size() > 1) {
    block_row_ = allocate<Scalar, Exec>("lytikos::block_row", width(), a_.columns);
  }
}

template <class Scalar, class Exec>
void PanelSteps<Scalar, Exec>::run() {
  bulk_.exec().fence();
  run_schedule(plan_.pipeline, *this);
  for (Flight& flight : panel_flights_) flight.transfer.wait();
  conclude();
  streams_.fence();
  recorder_.finish();
}

template <class Scalar, class Exec>
Range PanelSteps<Scalar, Exec>::trailing_columns(Index k) const {
  return columns_.local({diagonal(k).end, columns_.size});
}

template <class Scalar, class Exec>
bool PanelSteps<Scalar, Exec>::factors_in_place() const {
  return grid_.all().size() == 1 && plan_.panel != PanelStrategy::host;
}

template <class Scalar, class Exec>
Panel<Scalar> PanelSteps<Scalar, Exec>::panel(Index k) const {
  Panel<Scalar> panel = layout_.panel_in(panels_[k % 2].data(), diagonal(k));
  if (factors_in_place()) panel.tile = a_.at({panel.diagonal.begin, a_.rows}, panel.diagonal);
  return panel;
}

template <class Scalar, class Exec>
Route PanelSteps<Scalar, Exec>::route_for(Index bytes) const {
  if (options_.route == PanelRoute::automatic) return quicker_route(grid_.along_row(), bytes);
  return options_.route == PanelRoute::ring ? Route::ring : Route::tree;
}

template <class Scalar, class Exec>
void PanelSteps<Scalar, Exec>::start_panel(Index k) {
  if (k >= steps()) return;
  const Exec& exec = urgent_.exec();
  const Panel<Scalar> own = panel(k);
  const int owner = columns_.owner(own.diagonal.begin);
  const Tile<Scalar> home = a_.columns_in(columns_.local(own.diagonal));
  const Tile<Scalar> home_top = home.rows_in(rows_.local(own.diagonal));
  const Tile<Scalar> home_below = home.rows_in(own.local_below());
  Flight& flight = panel_flights_[k % 2];
  recorder_.idle("wait for buffer", k, [&] { flight.transfer.wait(); });

  if (owner == columns_.me) {
    recorder_.phase("panel", exec, Span::Track::urgent, k, [&] {
      if (own.owns_top()) copy_tile(exec, home_top, own.top());
      copy_tile(exec, home_below, own.below());
      factorizer_->factor(own);
    });
  }
  const Buffer buffer = layout_.message(own);
  flight.transfer =
      transport_.broadcast(exec, grid_.along_row(), buffer, owner, route_for(buffer.bytes));
  flight.start = wall_time();
  if (owner == columns_.me && !factors_in_place()) {
    recorder_.phase("store panel", exec, Span::Track::urgent, k, [&] {
      copy_tile(exec, own.top(), home_top);
      copy_tile(exec, own.below(), home_below);
    });
  }
}

template <class Scalar, class Exec>
bool PanelSteps<Scalar, Exec>::finish_panel(Index k) {
  if (k >= steps()) return false;
  const Panel<Scalar> own = panel(k);
  Flight& flight = panel_flights_[k % 2];
  std::vector<Index> notes(own.width());
  recorder_.idle("wait for panel", k, [&] {
    // A host passes pieces on between its updates; beside a device it has nothing else to do.
    if (is_asynchronous()) flight.transfer.wait();
    else flight.transfer.wait_for_arrival();
    const Region region("lytikos::pivots");
    download(urgent_.exec(), notes.data(), own.notes, own.width());
  });
  recorder_.add(Span{"panel broadcast", Span::Track::network, k, flight.start,
                     flight.transfer.arrival_time()});
  if (options_.progress) {
    options_.progress(1 - std::pow(1 - double(own.diagonal.begin) / double(order_), 3));
  }
  const auto left = static_cast<double>(order_ - own.diagonal.end);
  interrupts_.after(left * left * own.width(), [&] {
    for (Flight& each : panel_flights_) each.transfer.wait();
    streams_.fence();
  });
  return accept_panel(own, notes);
}

template <class Scalar, class Exec>
void PanelSteps<Scalar, Exec>::start_rows(Index k, Range columns) {
  if (columns.empty()) return;
  row_flight_.transfer = form_rows(k, panel(k), columns);
  row_flight_.start = wall_time();
}

template <class Scalar, class Exec>
void PanelSteps<Scalar, Exec>::finish_rows(Index k) {
  recorder_.idle("wait for rows", k, [&] {
    row_flight_.transfer.wait();
    urgent_.exec().fence();
  });
  recorder_.add(Span{"row broadcast", Span::Track::network, k, row_flight_.start,
                     row_flight_.transfer.arrival_time()});
  row_flight_ = {};
}

template <class Scalar, class Exec>
void PanelSteps<Scalar, Exec>::update(Index k, Range columns, Stream stream) {
  const bool bulk = stream == Stream::bulk;
  const Queue<Scalar, Exec>& queue = bulk ? bulk_ : urgent_;
  const auto messages_are_done = [&] {
    return panel_flights_[0].transfer.test() && panel_flights_[1].transfer.test() &&
           row_flight_.transfer.test();
  };
  update_with_pauses<Exec>(columns, block(), messages_are_done, [&](Range part) {
    recorder_.phase("update", queue.exec(), bulk ? Span::Track::bulk : Span::Track::urgent, k,
                    [&] { subtract_product(queue, panel(k), part); });
  });
}

template <class Scalar, class Exec>
void PanelSteps<Scalar, Exec>::finish_updates(Index k) {
  if (is_asynchronous()) recorder_.idle("wait for update", k, [&] { bulk_.exec().fence(); });
}

template <class Scalar, class Exec>
Tile<Scalar> PanelSteps<Scalar, Exec>::block_row(const Panel<Scalar>& panel, Range columns) const {
  // A column keeps its place when the last panel is narrower, since two steps' rows may be live.
  return {block_row_.data() + columns.begin * width(), panel.width(), columns.size(), width()};
}

template <class Scalar, class Exec>
Transfer PanelSteps<Scalar, Exec>::broadcast_down(Tile<Scalar> tile, Index global_row) {
  const Buffer buffer(tile.data, tile.stride * tile.columns);
  const Communicator& column = grid_.along_column();
  return transport_.broadcast(urgent_.exec(), column, buffer, rows_.owner(global_row),
                              quicker_route(column, buffer.bytes));
}

#define INSTANTIATE(S, Exec) template class PanelSteps<S, Exec>;
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
