// P A Pᵀ = L D Lᵀ, looking right, with threshold pivoting that is tested afterwards, as Duff, Hogg
// and Lopez propose. A step works on a window of the next columns:
//
//   top      P A₁₁ Pᵀ = L₁₁ D L₁₁ᵀ               on one host, with complete pivoting
//   below    Y = A₂₁ Pᵀ L₁₁⁻ᵀ,  L₂₁ = Y D⁻¹      on every rank, for its rows
//   test     the columns before the first large entry of L₂₁ are accepted
//   update   A₂₂ −= L₂₁ Yᵀ                       with those; the others start the next window
//
// So a step needs a few messages, and not some for each column. The rows of L take their moves at
// the end.
#pragma once

#include "dense/internal/update.hpp"
#include "dense/src/ldlt/partners.hpp"
#include "dense/src/ldlt/pivot_block.hpp"
#include "dense/src/ldlt/window_kernels.hpp"
#include "dense/src/pipeline/interrupts.hpp"
#include "dense/src/pipeline/overlap.hpp"
#include "dense/src/pipeline/recorder.hpp"

namespace lytikos {

/// What the steps leave to be done.
template <class Scalar>
struct WindowFindings {
  /// The rows that a step moved, and then the columns that it eliminated.
  struct Step {
    std::vector<RowMove> moves;
    Range columns;
  };

  std::vector<Step> steps;
  /// It is shorter than the matrix if an entry overflowed.
  BlockDiagonal<Scalar> D;
};

template <class Scalar, class Exec>
class WindowSteps {
 public:
  /// Allocates on this rank alone, for windows of `width` columns.
  WindowSteps(const Exec& exec, const MatrixOn<Scalar, Exec>& a, Mirror mirror, Index width,
              Kernels kernels, const FactorOptions& options)
      : a_(a),
        grid_(a.grid()),
        rows_(a.distribution().rows()),
        columns_(a.distribution().columns()),
        width_(width),
        options_(options),
        streams_(exec, kernels),
        transport_(grid_.all()),
        recorder_(options.timeline),
        found_{{}, {mirror}},
        on_host_(3 * width * width) {
    const auto lines = [&](Index length) {
      return allocate<Scalar, Exec>("lytikos::window", padded_stride<Scalar>(length), width);
    };
    for (int turn = 0; turn < (is_device<Exec> ? 2 : 1); ++turn) {
      buffers_.push_back({lines(a.tile().rows), lines(a.tile().rows),
                          lines(grid_.all().size() > 1 ? a.tile().columns : 0)});
    }
    gathered_ = lines(grid_.columns() > 1 ? a.tile().rows : 0);
    squares_ = lines(2 * width);
    window_columns_ = allocate<WindowColumn<Scalar>, Exec>("lytikos::window", width);
    indices_ = allocate<Index, Exec>("lytikos::window", larger(width, a.tile().columns));
    streams_.bulk.scratch();
    streams_.urgent.scratch();
  }

  WindowFindings<Scalar> run() && {
    streams_.bulk.exec().fence();
    const Index n = rows_.size;
    InterruptChecks interrupts(grid_.all());
    for (Index first = 0; first < n; first = found_.D.order(), ++step_) {
      const Range window = window_at(first);
      Index accepted = -1;
      recorder_.phase("panel", exec(), Span::Track::urgent, step_,
                      [&] { accepted = factor_window(window); });
      if (accepted < 0) break;
      const Range failed{first + accepted, window.end};
      update({first, failed.begin});
      if (2 * accepted < window.size() && !bring_partners(failed)) break;
      if (options_.progress) options_.progress(1 - std::pow(1 - double(first) / double(n), 3));
      interrupts.after(0.5 * (n - first) * (n - first) * width_, [&] { streams_.fence(); });
    }
    streams_.fence();
    recorder_.finish();
    return std::move(found_);
  }

 private:
  /// A device prepares one window while it updates with the one before.
  struct Buffers {
    Array<Scalar, Exec> L, Y, Y_by_columns;
  };

  const Exec& exec() const { return streams_.urgent.exec(); }
  const Buffers& buffers() const { return buffers_[step_ % buffers_.size()]; }
  Range window_at(Index first) const { return Range{0, rows_.size}.piece(first, width_); }
  Range rows_from(Index first) const { return rows_.local({first, rows_.size}); }

  Tile<Scalar> window_in(const Array<Scalar, Exec>& buffer, Range window) const {
    const Index height = rows_from(window.begin).size();
    return {buffer.data(), height, window.size(), padded_stride<Scalar>(height)};
  }
  Tile<Scalar> top_of(Tile<Scalar> tile, Range window) const {
    return tile.rows_in({0, rows_.local(window).size()});
  }
  Tile<Scalar> below_of(Tile<Scalar> tile, Range window) const {
    return tile.rows_in({rows_.local(window).size(), tile.rows});
  }

  /// Calls visit(global columns) for each part of a range that one process column has.
  template <class Visit>
  void for_each_run(Range range, const Visit& visit) const {
    for (Index left = range.begin; left < range.end;) {
      const Range run = range.piece(left, columns_.block - left % columns_.block);
      visit(run);
      left = run.end;
    }
  }

  /// Returns this process row's part of a window.
  Tile<Scalar> gather(Range window) {
    if (grid_.columns() == 1) return a_.tile().at(rows_from(window.begin), window);
    const Tile<Scalar> tile = window_in(gathered_, window);
    Transfer transfer;
    for_each_run(window, [&](Range run) {
      const Tile<Scalar> part = tile.columns_in({run.begin - window.begin, run.end - window.begin});
      if (columns_.owns(run.begin))
        copy_tile(exec(), a_.tile().at(rows_from(window.begin), columns_.local(run)), part);
      const Buffer buffer(part.data, part.empty() ? 0 : part.stride * part.columns);
      transfer += transport_.broadcast(exec(), grid_.along_row(), buffer, columns_.owner(run.begin),
                                       quicker_route(grid_.along_row(), buffer.bytes));
    });
    transfer.wait();
    return tile;
  }

  void move_top(Tile<Scalar> square, Tile<Scalar> tile, Range window, bool writes_square) const {
    const Tile<Scalar> own = top_of(tile, window);
    for_each_entry("lytikos::window_top", exec(), own.rows, own.columns,
                   AtOwnRows<Scalar>{square, own, rows_, window.begin, writes_square});
  }

  /// Returns the number of accepted columns, or −1 if an entry is not finite. The buffers then hold
  /// Y, and in L what the window's columns of the matrix become.
  Index factor_window(Range window) {
    const Index w = window.size();
    const Tile<Scalar> given = gather(window), L = window_in(buffers().L, window),
                       Y = window_in(buffers().Y, window);
    const auto square = Tile<Scalar>::contiguous(squares_.data(), w, w),
               A11 = Tile<Scalar>::contiguous(on_host_.data(), w, w), L11 = A11.shifted(w * w);
    set_to_zero(exec(), square);
    move_top(square, given, window, /*writes_square=*/true);
    download(exec(), A11.data, square.data, w * w);
    const std::optional<TopFactor> top = factor_top(A11, L11);
    if (!top) return -1;

    std::vector<WindowColumn<Scalar>> columns(w);
    for (Index j = 0; j < w; ++j) {
      const bool is_zero = top->D.partner(j) == 0 && abs1(top->D.diagonal[j]) == 0;
      columns[j] = {top->D.inverse_column(j), Real<Scalar>(is_zero ? 0 : largest_multiplier),
                    top->order[j]};
    }
    upload(exec(), window_columns_.data(), columns.data(), w);
    upload(exec(), square.data, L11.data, w * w);
    const auto permute_into = [&](Tile<Scalar> to, Range some) {
      const Tile<Scalar> below = below_of(to, window).columns_in(some);
      for_each_entry("lytikos::permute_window", exec(), below.rows, below.columns,
                     PermuteWindow<Scalar>{below_of(given, window), below,
                                           window_columns_.data() + some.begin});
    };
    permute_into(Y, {0, w});
    streams_.urgent.trsm(Side::right, Triangle::unit_lower, found_.D.mirror.op(), square,
                         below_of(Y, window));
    Index accepted = divide_and_test(below_of(Y, window), below_of(L, window));
    if (accepted < w && top->D.partner(accepted) < 0) --accepted;
    permute_into(L, {accepted, w});

    complete_top(*top, accepted, A11, L11);
    upload(exec(), square.data, L11.data, 2 * w * w);
    move_top(square, L, window, /*writes_square=*/false);
    move_top(square.shifted(w * w), Y, window, /*writes_square=*/false);
    store(L, window);
    record(*top, {window.begin, window.begin + accepted});
    return accepted;
  }

  struct TopFactor {
    BlockDiagonal<Scalar> D;
    std::vector<Index> order;
  };

  /// Completes A₁₁ from the process rows' parts. One rank factors it, so that all have the same
  /// bits.
  std::optional<TopFactor> factor_top(Tile<Scalar> A11, Tile<Scalar> L11) const {
    const Communicator& comm = grid_.all();
    const Index w = A11.rows;
    for (Index j = 0; j < w; ++j) std::fill_n(&A11(0, j), j, Scalar());
    grid_.along_column().sum(reinterpret_cast<Real<Scalar>*>(A11.data),
                             (is_complex<Scalar> ? 2 : 1) * A11.size());
    if (!std::all_of(A11.data, A11.data + w * w, [](Scalar x) { return is_finite(x); })) return {};
    TopFactor top{{found_.D.mirror, std::vector<Scalar>(w), std::vector<Scalar>(w)},
                  std::vector<Index>(w)};
    if (comm.rank() == 0) {
      std::copy_n(A11.data, w * w, L11.data);
      PivotBlock<Scalar> block(L11, found_.D.mirror);
      top = {std::move(block.D), std::move(block.order)};
    }
    const auto share = [&](auto* data, Index count) {
      comm.broadcast(data, count * Index{sizeof *data}, 0);
    };
    share(L11.data, w * w);
    share(top.D.diagonal.data(), w);
    share(top.D.above.data(), w);
    share(top.order.data(), w);
    return top;
  }

  /// Returns the first column of L that exceeds its limit on any rank, or their number.
  Index divide_and_test(Tile<Scalar> Y, Tile<Scalar> L) const {
    std::vector<Index> marks(Y.columns);
    upload(exec(), indices_.data(), marks.data(), Y.columns);
    const Index run = has_device_shape<Exec>() ? 1 : 256;
    for_each_entry("lytikos::divide_by_pivots", exec(), divide_up(Y.rows, run), Y.columns,
                   DivideByPivots<Scalar>{Y, L, window_columns_.data(), indices_.data(), run});
    const Region region("lytikos::pivots");
    download(exec(), marks.data(), indices_.data(), Y.columns);
    return grid_.all().min(std::find(marks.begin(), marks.end(), 1) - marks.begin());
  }

  /// Puts the permuted A₁₁ in the columns of L₁₁ that failed, and the top of Y after L₁₁.
  static void complete_top(const TopFactor& top, Index accepted, Tile<Scalar> A11,
                           Tile<Scalar> L11) {
    const BlockDiagonal<Scalar>& D = top.D;
    const Tile<Scalar> Y11 = L11.shifted(L11.size());
    for (Index j = 0; j < L11.columns; ++j) {
      for (Index i = larger(j, accepted); i < L11.rows; ++i) {
        const Index row = top.order[i], column = top.order[j];
        if (j >= accepted)
          L11(i, j) = row >= column ? A11(row, column) : D.mirror(A11(column, row));
        else
          Y11(i, j) = L11(i, j) * D.diagonal[j] + L11(i, j + D.partner(j)) * D.mirror(D.beside(j));
      }
    }
  }

  void store(Tile<Scalar> L, Range window) const {
    const Range rows = rows_from(window.begin);
    for_each_run(window, [&](Range run) {
      if (!columns_.owns(run.begin)) return;
      const Range own = columns_.local(run);
      copy_lower(exec(), L.columns_in({run.begin - window.begin, run.end - window.begin}),
                 a_.tile().at(rows, own), {rows_, columns_, rows.begin, own.begin});
    });
  }

  void record(const TopFactor& top, Range eliminated) {
    auto& step = found_.steps.emplace_back(typename WindowFindings<Scalar>::Step{{}, eliminated});
    for (Index j = 0; j < top.D.order(); ++j)
      step.moves.push_back({eliminated.begin + top.order[j], eliminated.begin + j});
    for (Index j = 0; j < eliminated.size(); ++j) {
      found_.D.diagonal.push_back(top.D.diagonal[j]);
      found_.D.above.push_back(top.D.above[j]);
    }
  }

  /// Returns the rows of Y that have the numbers of these local columns.
  Tile<Scalar> by_columns(Tile<Scalar> Y, Index top, Range columns) {
    if (grid_.all().size() == 1) return Y;
    std::vector<Index> rows(columns.size());
    for (Index j = 0; j < columns.size(); ++j) {
      const Index row = columns_.global(columns.begin + j);
      rows[j] = rows_.owns(row) ? rows_.local(row) - rows_.local(top) : -1;
    }
    upload(exec(), indices_.data(), rows.data(), columns.size());
    const auto to =
        Tile<Scalar>::contiguous(buffers().Y_by_columns.data(), columns.size(), Y.columns);
    for_each_entry("lytikos::rows_for_columns", exec(), to.rows, to.columns,
                   RowsForColumns<Scalar>{Y, to, indices_.data()});
    transport_.sum(exec(), grid_.along_column(), to.data, to.size());
    return to;
  }

  void update(Range eliminated) {
    const Range window = window_at(eliminated.begin), rows = rows_from(eliminated.end),
                columns = columns_.local({eliminated.end, columns_.size});
    const auto accepted_in = [&](const Array<Scalar, Exec>& buffer) {
      const Tile<Scalar> tile = window_in(buffer, window);
      return tile.at({tile.rows - rows.size(), tile.rows}, {0, eliminated.size()});
    };
    const Update<Scalar> all{
        {accepted_in(buffers().L)},
        {by_columns(accepted_in(buffers().Y), eliminated.end, columns), found_.D.mirror.op()},
        a_.tile().at(rows, columns),
        {options_.matrix_units, options_.gemm3m}};
    const auto subtract = [&](const Queue<Scalar, Exec>& queue, Span::Track track, Range part) {
      recorder_.phase("update", queue.exec(), track, step_, [&] {
        update_lower(queue, all.at({0, rows.size()}, part),
                     {rows_, columns_, rows.begin, columns.begin + part.begin});
      });
    };
    streams_.fence();
    if (eliminated.empty()) return;
    const Index next = is_device<Exec> ? columns_.local(window_at(eliminated.end)).size() : 0;
    subtract(streams_.urgent, Span::Track::urgent, {0, next});
    subtract(streams_.bulk, Span::Track::bulk, {next, columns.size()});
  }

  /// Returns false if an entry is not finite.
  bool bring_partners(Range failed) {
    streams_.fence();
    const Tile<Scalar> below = below_of(gather(failed), failed);
    const auto packed = Tile<Scalar>::contiguous(buffers().Y.data(), below.rows, below.columns);
    std::vector<Scalar> copy;
    grid_.all().collectively([&] { copy.resize(packed.size()); });
    copy_tile(exec(), below, packed);
    download(exec(), copy.data(), packed.data, packed.size());
    const auto moves =
        moves_for_partners(grid_.all(), rows_, window_at(failed.begin), failed,
                           Tile<Scalar>::contiguous(copy.data(), below.rows, below.columns));
    if (!moves) return false;
    move_symmetrically<Scalar>(exec(), a_, found_.D.mirror, failed.begin, *moves);
    found_.steps.push_back({*moves, {failed.begin, failed.begin}});
    return true;
  }

  const MatrixOn<Scalar, Exec>& a_;
  ProcessGrid grid_;
  BlockCyclic rows_, columns_;
  Index width_, step_ = 0;
  const FactorOptions& options_;
  Streams<Scalar, Exec> streams_;
  Transport<Exec> transport_;
  Recorder recorder_;
  WindowFindings<Scalar> found_;
  std::vector<Buffers> buffers_;
  /// A window's top, and that of L and of Y.
  std::vector<Scalar> on_host_;
  Array<Scalar, Exec> gathered_, squares_;
  Array<WindowColumn<Scalar>, Exec> window_columns_;
  Array<Index, Exec> indices_;
};

}  // namespace lytikos
