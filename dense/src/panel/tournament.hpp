// Tournament pivoting, after Grigori, Demmel and Xiang. For a panel of w columns, each rank picks w
// of its rows by partial pivoting. Ranks meet in pairs, and pick w of their 2w in the same way,
// until the owner of the top has the winners. Those move to the top, and L₂₁ = A₂₁ U₁₁⁻¹.
#pragma once

#include <vector>

#include <lytikos/core/launch.hpp>
#include <lytikos/core/region.hpp>

#include "dense/src/panel/factorizer.hpp"

namespace lytikos {

/// Where row `i` was before each of the rows first, first + 1, ... was swapped with its pivot.
KOKKOS_INLINE_FUNCTION Index row_before_swaps(Index i, const Index* pivots, Range swapped) {
  for (Index j = swapped.end - 1; j >= swapped.begin; --j) {
    const Index pivot = pivots[j - swapped.begin];
    i = i == j ? pivot : i == pivot ? j : i;
  }
  return i;
}

/// Rows as they were given, with their global numbers.
template <class Scalar>
struct Contestants {
  Tile<Scalar> rows;
  Index* numbers;
};

template <class Scalar>
struct NumberRows {
  Panel<Scalar> panel;
  Index first;
  Index* numbers;
  KOKKOS_FUNCTION void operator()(Index i) const { numbers[i] = panel.global_row(first + i); }
};

/// Copies the rows that the swaps bring to the top.
template <class Scalar>
struct PickRows {
  Contestants<Scalar> from, to;
  const Index* pivots;
  Index swaps;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const Index source = row_before_swaps(i, pivots, {0, swaps});
    to.numbers[i] = from.numbers[source];
    for (Index j = 0; j < to.rows.columns; ++j) to.rows(i, j) = from.rows(source, j);
  }
};

/// Puts the rows that lose their place in the top where the swaps take them.
template <class Scalar>
struct DisplaceRows {
  Panel<Scalar> panel;

  KOKKOS_FUNCTION void operator()(Index swap) const {
    const Index pivot = panel.notes[swap], row = panel.row_of(pivot);
    if (row < panel.width()) return;
    const Index source = panel.row_of(row_before_swaps(pivot, panel.notes, panel.diagonal));
    for (Index j = 0; j < panel.width(); ++j) panel.tile(row, j) = panel.tile(source, j);
  }
};

template <class Scalar, class Exec>
class TournamentLuPanel final : public PanelFactorizer<Scalar> {
 public:
  explicit TournamentLuPanel(const PanelContext<Scalar, Exec>& context)
      : context_(context), share_top_(context) {
    const Index width = context.layout.width, rows = larger(context.layout.most_rows(), 2 * width);
    const Index message = context.layout.notes_size() + width * width;
    context.queue.prepare_getrf(context.shape(rows));
    own_ = context.make_buffer("lytikos::contestants", message);
    rivals_ = context.make_buffer("lytikos::contestants", message);
    match_ = context.make_buffer("lytikos::contestants", 2 * width, width);
    factors_ = context.make_buffer("lytikos::contestants", rows, width);
    numbers_ = allocate<Index, Exec>("lytikos::contestants", rows);
    pivots_ = allocate<Index, Exec>("lytikos::pivots", width);
  }

  void factor(const Panel<Scalar>& panel) override {
    const Exec& exec = context_.exec();
    const Index width = panel.width();
    share_top_(panel);
    const Tile<Scalar> factored = hold_tournament(panel);
    const Contestants<Scalar> winners = contestants_in(own_, width, width);
    if (panel.owns_top()) copy_tile(exec, factored.rows_in({0, width}), winners.rows);
    context_.broadcast(message_of(winners), panel.rows.owner(panel.diagonal.begin));

    note_swaps(panel, winners.numbers);
    for_each_index("lytikos::displace_rows", exec, width, DisplaceRows<Scalar>{panel});
    copy_tile(exec, winners.rows, panel.top());
    context_.queue.trsm(Side::right, Triangle::upper, Op::plain, panel.top(), panel.below());
  }

 private:
  Contestants<Scalar> contestants_in(const Array<Scalar, Exec>& buffer, Index rows,
                                     Index width) const {
    return {Tile<Scalar>::contiguous(buffer.data() + context_.layout.notes_size(), rows, width),
            reinterpret_cast<Index*>(buffer.data())};
  }
  Buffer message_of(const Contestants<Scalar>& contestants) const {
    return {reinterpret_cast<Scalar*>(contestants.numbers),
            context_.layout.notes_size() + contestants.rows.size()};
  }

  /// Leaves the best rows of `all` in `own_`, and returns their factors. Too few rows all go on.
  Tile<Scalar> play(const Contestants<Scalar>& all) {
    const Index width = all.rows.columns, swaps = all.rows.rows < width ? 0 : width;
    const auto factors = Tile<Scalar>::contiguous(factors_.data(), all.rows.rows, swaps);
    copy_tile(context_.exec(), all.rows, factors);
    context_.queue.getrf(factors, pivots_.data(), 0);
    const auto best = contestants_in(own_, smaller(all.rows.rows, width), width);
    for_each_index("lytikos::pick_rows", context_.exec(), best.rows.rows,
                   PickRows<Scalar>{all, best, pivots_.data(), swaps});
    return factors;
  }

  /// A binary tree, whose root is the owner of the top. Returns the factors of this rank's last
  /// match.
  Tile<Scalar> hold_tournament(const Panel<Scalar>& panel) {
    const Exec& exec = context_.exec();
    const Communicator& column = context_.column;
    const Index width = panel.width(), first = panel.owns_top() ? 0 : width;
    const int ranks = column.size(), root = panel.rows.owner(panel.diagonal.begin);
    const int place = (column.rank() - root + ranks) % ranks, tag = column.next_tag();
    const auto rank_at = [&](int other) { return (other + root) % ranks; };
    const auto best_of = [&](const Array<Scalar, Exec>& buffer, int from, int places) {
      Index rows = 0;
      for (int other = from; other < smaller(from + places, ranks); ++other) {
        rows += panel.rows.seen_by(rank_at(other))
                    .local({panel.diagonal.begin, panel.rows.size})
                    .size();
      }
      return contestants_in(buffer, smaller(rows, width), width);
    };

    const Tile<Scalar> local = panel.tile.rows_in({first, panel.tile.rows});
    for_each_index("lytikos::number_rows", exec, local.rows,
                   NumberRows<Scalar>{panel, first, numbers_.data()});
    Tile<Scalar> factors = play({local, numbers_.data()});
    for (int reach = 1; reach < ranks; reach *= 2) {
      const Contestants<Scalar> own = best_of(own_, place, reach);
      if (place % (2 * reach) != 0) {
        context_.transport.send(exec, column, message_of(own), rank_at(place - reach), tag).wait();
        break;
      }
      if (place + reach >= ranks) continue;
      const Contestants<Scalar> rivals = best_of(rivals_, place + reach, reach);
      context_.transport.receive(exec, column, message_of(rivals), rank_at(place + reach), tag)
          .wait();
      const Index mine = own.rows.rows, all = mine + rivals.rows.rows;
      const auto match = Tile<Scalar>::contiguous(match_.data(), all, width);
      copy_tile(exec, own.rows, match.rows_in({0, mine}));
      copy_tile(exec, rivals.rows, match.rows_in({mine, all}));
      copy_elements<Exec, Exec>(exec, numbers_.data(), own.numbers, mine);
      copy_elements<Exec, Exec>(exec, numbers_.data() + mine, rivals.numbers, all - mine);
      factors = play({match, numbers_.data()});
    }
    return factors;
  }

  /// Turns the winners into LAPACK's swaps. An earlier swap may have moved a winner out of the top.
  void note_swaps(const Panel<Scalar>& panel, const Index* winners) const {
    std::vector<Index> pivots(panel.width());
    const Region region("lytikos::pivots");
    download(context_.exec(), pivots.data(), winners, panel.width());
    for (Index swap = 0; swap < panel.width(); ++swap) {
      for (Index j = 0; j < swap; ++j) {
        if (pivots[swap] == panel.diagonal.begin + j) pivots[swap] = pivots[j];
      }
    }
    upload(context_.exec(), panel.notes, pivots.data(), panel.width());
  }

  PanelContext<Scalar, Exec> context_;
  TopBroadcast<Scalar, Exec> share_top_;
  Array<Scalar, Exec> own_, rivals_, match_, factors_;
  Array<Index, Exec> numbers_, pivots_;
};

}  // namespace lytikos
